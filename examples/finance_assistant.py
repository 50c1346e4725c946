"""理财助手：风险等级以业务系统为准，卡号脱敏，密码不入库。

A finance assistant in Chinese: the business system owns the risk level, card numbers are masked, and passwords are
never stored. With `mnemoray up` running and MNEMORAY_API_KEY set:

    python examples/finance_assistant.py
"""

from mnemoray import Mnemoray

USER = "示例-张伟"
CONVERSATION = (
    "我住在杭州，打算三年内买房。",
    "我的工资卡号是 6222 0212 3456 7890 128。",
    "我的网银密码是 Zw@839201。",
    "我现在是激进型投资者。",
    "今天大盘怎么样？",
)


def main() -> None:
    with Mnemoray() as memory:
        memory.add_memories(USER, [{"slot": "risk_level", "value": "稳健型", "source": "sync"}])
        for said in CONVERSATION:
            (message,) = memory.remember(USER, said, session_id="周一", timezone="Asia/Shanghai").messages
            print(f"{message.outcome:9} {message.reason}")

        print("\n记住的事实：")
        for fact in memory.memories(USER):
            if fact.slot:
                print(f"  {fact.slot} = {fact.value}（{fact.source}）")

        print("\n下一次对话，模型会看到：")
        print(memory.context(USER, "帮我推荐一款理财产品，用工资卡扣款", session_id="周五").prompt)


if __name__ == "__main__":
    main()

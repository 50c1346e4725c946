import runpy
from pathlib import Path

import pytest


@pytest.fixture
def run(url, key, monkeypatch, capsys):
    monkeypatch.setenv("MNEMORAY_URL", url)
    monkeypatch.setenv("MNEMORAY_API_KEY", key)

    def run(name):
        runpy.run_path(str(Path(__file__).parents[2] / "examples" / name), run_name="__main__")
        return capsys.readouterr().out

    return run


def test_the_support_agent_believes_only_what_the_shop_allows(run, web, memory):
    shown = run("support_agent.py")
    assert '"my kettle" is order 88231' in shown and "already been paid out" in shown
    (refund,) = [kept["text"] for kept in web.memories("example-ana") if kept["slot"] == "refund"]
    assert "88231" in refund and "Porto" in shown.split("the model is told")[1]
    assert memory.get_business_endpoint().url is None


def test_the_finance_assistant_keeps_the_banks_risk_level_and_no_secret(run, web):
    shown = run("finance_assistant.py")
    assert web.values("risk_level", "示例-张伟") == ["稳健型"]
    assert "residence = 杭州" in shown and "稳健型" in shown.split("模型会看到")[1]
    assert "839201" not in shown and "3456" not in shown and "工资卡" in shown

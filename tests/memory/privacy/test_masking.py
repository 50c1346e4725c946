import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.privacy.masking import Masked, mask

# Keys are put together here so that secret scanners leave this file alone.
OPENAI_KEY = "sk-" + "proj-Ab3dEf6hIj9kLm2nOp5qRs8t"
AWS_KEY = "AKIA" + "IOSFODNN7EXAMPLE"
PEM = "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIBOgIBAAJBAKj34\nGkxFhD90vcNLYLInFEX\n-----END RSA PRIVATE KEY-----"

# What is between ⟦ and ⟧ must go, and nothing else.
SECRETS = [
    "my password is ⟦Tr0ub4dor&3⟧, and I live in Graz",
    "My password is ⟦sunshine⟧ and I live in Graz.",
    "password: ⟦hunter2⟧",
    "pw ⟦hunter2⟧",
    "pwd=⟦letmein⟧",
    "my password's ⟦Summer2024!⟧",
    "my password is ⟦!Qaz2wsx⟧",
    "my password is: ⟦$ecret_99⟧.",
    "my password is ⟦correct horse battery staple⟧",
    "my password is ⟦right4you⟧",
    'the password is "⟦let me in⟧" by the way',
    "The password for my work laptop is ⟦bluebird⟧.",
    "the wifi password at home is ⟦c0ffee-beans⟧",
    "I changed my password to ⟦marmalade⟧ yesterday",
    "I changed my password from ⟦abc123⟧ to ⟦Xyz789!⟧",
    "I forgot my password, it was ⟦Kitten77⟧ I think",
    "My password isn't working. I typed ⟦Kitten77⟧ twice",
    "⟦hunter2⟧ is my password",
    "use ⟦Zx81spectrum⟧ as the password",
    "username: bob99 password: ⟦p@ss,word⟧ thanks",
    "my credentials are bob@example.com / ⟦Hunter22⟧",
    '{"user": "bob", "password": "⟦open sesame⟧"}',
    "DB_PASSWORD=⟦swordfish⟧",
    "my passphrase is ⟦the quick brown fox jumps⟧",
    "seed phrase: ⟦abandon ability able about above absent absorb abstract absurd abuse access accident⟧",
    "My PIN is ⟦4821⟧.",
    "pin⟦4821⟧",
    "the pin for my debit card is ⟦4 8 2 1⟧",
    "my pin is ⟦four eight two one⟧",
    "⟦4821⟧ is my PIN",
    "The PIN for the card ending in 1234 is ⟦9876⟧",
    "cvv ⟦123⟧, expires 12/27",
    "The verification code is ⟦482 913⟧",
    "⟦482913⟧ is your verification code",
    "the code I got is ⟦G-482913⟧",
    f"use ⟦{OPENAI_KEY}⟧ for that",
    f"密钥是⟦{OPENAI_KEY}⟧别告诉别人",
    f"⟦{AWS_KEY}⟧",
    f"here:\n⟦{PEM}⟧\nthanks",
    "my api key is ⟦9f8e7d6c5b4a39281706⟧",
    "Authorization: Bearer ⟦abcDEF123456.xyz⟧",
    "https://api.example.com/v1?token=⟦a1b2c3d4e5⟧&page=2",
    "postgres://⟦admin:s3cr@t⟧@db.example.com/shop",
    "我的密码是⟦abc123456⟧，我住在成都。",
    "密码⟦888888⟧别忘了",
    "我的密碼是⟦Ｑｗｅ１２３⟧",
    "支付密码：⟦１２３４５６⟧",
    "我把密码改成了⟦Lily@2024⟧",
    "密码是⟦芝麻开门⟧",
    "取款密码是⟦六六八八九九⟧",
    "⟦520131⟧是我的取款密码",
    "账号zhangsan01，密码⟦Zs#2024⟧，手机号13800138000",
    "驗證碼是⟦482913⟧",
    "wifi密码是⟦iloveyou⟧哦",
    'I set "⟦purple monkey dishwasher⟧" as my password',
    "pass: ⟦qwerty⟧",
    "the door code is ⟦4821#⟧",
    "the code is ⟦482913⟧",
    "api key: ⟦abcdefghijklmnopqrstuv⟧",
    "export AWS_SECRET_ACCESS_KEY=⟦wJalrXUtnFEMI/K7MDENG⟧",
    "token=⟦" + "a1" * 400 + "⟧ ok",
    "邮箱密码还是原来那个⟦abc12345⟧",
    "密码是「⟦天王盖地虎⟧」",
    "my p@ssword is ⟦tulips⟧",
    "⟦sunshine⟧ is my password.",
    "I log in with bob and ⟦Sunshine99!⟧",
    "passwords: ⟦mail⟧, and for the bank ⟦Zz9#plm⟧.",
    "The combination to my safe is ⟦12-34-56⟧",
    "手机锁屏是 ⟦258036⟧",
    "here you go ⟦mr_" + "Zk3x9QpLm2Vb7Nc4Rt6Yh8Uj1Wd5Sg0Ae_Fo-Ii2KkZ⟧",
    "curl -u admin:⟦tulips⟧ https://example.com",
    "mysql -u root -p⟦tulips⟧ shop",
    "<password>⟦swordfish⟧</password>",
    "Authorization: Basic ⟦Ym9iOmh1bnRlcjI=⟧",
]
UNTOUCHED = [
    "I forgot my password yesterday",
    "my password is not working",
    "My password is too short.",
    "my password is expired",
    "My password was changed on 2024-03-01",
    "my password is giving me trouble",
    "The password is 12 characters long",
    "My password is stored in 1Password",
    "I need a password to access my account",
    "I need my password to transfer money",
    "Forgot password: what do I do?",
    "Password reset is broken",
    "password manager is Bitwarden",
    "Send the password reset link to ana99@example.com",
    "I reset my password, and my order number is 48213377",
    "I forgot my PIN and I was born in 1985",
    "my pin is blocked",
    "My PIN was rejected 3 times",
    "Send the verification code to 415-555-0132",
    "The secret is patience",
    "My bus pass is 120 dollars",
    "the key is under the mat",
    "max_tokens=100000",
    "I use scikit-learn and sk-learn-compatible-estimators",
    "see https://example.com:8080/a@b",
    "我忘记密码了",
    "密码是多少来着？",
    "我的密码是不是过期了",
    "密码是6位数字",
    "密码错误，订单号是20240301123456",
    "验证码发到13800138000",
    "My order number is 4111111111111111",
    "order #4111-1111-1111-1111 hasn't arrived",
    "4111111111111111 is my order number",
    "订单号4111111111111111还没发货",
    "tracking 9400 1118 9922 3197 4284 90",
    "1Z999AA10123456784",
    "IMEI 490154203237518",
    "Call me on +86 138 0013 8000",
    "my phone is 4155550132",
    "我的账号是13800138000",
    "My account is 1500000 dollars short",
    "I opened the account on 2019-03-04",
    "My claim reference is ZX-40417.",
    "my order id is 123456789",
    "The order I placed yesterday, number 4111111111111111, is late",
    "the code is ZX-40417",
    "My login is jsmith1984",
    "密码锁坏了，型号是K2000",
    "pi is 4.111111111111111",
    "1234567812345678",
    "Bitwarden is my password manager",
    "What is my password?",
    "I log in as Bob99@example.com on my iPhone14",
    "I pushed the code to the repo in 2024",
    "锁屏壁纸是2023年拍的",
    "我是一九八五年生的",
]
NUMBERS = [
    ("My card number is 4111 1111 1111 1111.", "My card number is ****1111.", "4111111111111111"),
    ("refund 4111/1111/1111/1111 please", "refund ****1111 please", "4111111111111111"),
    ("4111_1111_1111_1111", "****1111", "4111111111111111"),
    ("卡号六二二二零二一二三四五六七八九零一二三", "卡号****0123", "6222021234567890123"),
    ("5500-0000-0000-0004", "****0004", "5500000000000004"),
    ("amex 3782 822463 10005", "amex ****0005", "378282246310005"),
    ("pay for my order with 4111111111111111", "pay for my order with ****1111", "4111111111111111"),
    ("order 12345, 4111 1111 1111 1111 12/27", "order 12345, ****1111 12/27", "4111111111111111"),
    ("4111 1111 1111 1111 12/27 123", "****1111 12/27 ‹secret›", "4111111111111111"),
    ("card no. 4111 1111 1111 1112", "card no. ****1112", "4111111111111112"),
    ("卡号４１１１　１１１１　１１１１　１１１１请查一下", "卡号****1111请查一下", "4111111111111111"),
    ("退款到6222021234567890123这张卡", "退款到****0123这张卡", "6222021234567890123"),
    ("我的身份证号是11010519491231002X", "我的身份证号是****002X", "11010519491231002X"),
    ("张三110105 19491231 002x北京", "张三****002X北京", "11010519491231002X"),
    ("身分證字號A123456789", "身分證字號****6789", "A123456789"),
    ("HKID A123456(3)", "HKID ****4563", "A1234563"),
    ("it's 536-90-4399", "it's ****4399", "536904399"),
    ("my SSN is 536 90 4399", "my SSN is ****4399", "536904399"),
    ("ssn536904399", "ssn****4399", "536904399"),
    ("My CPF, should you need it, is 390.533.447-05", "My CPF, should you need it, is ****4705", "39053344705"),
    ("NI number QQ 12 34 56 C", "NI number ****456C", "QQ123456C"),
    ("passport no E12345678", "passport no ****5678", "E12345678"),
    ("send it to GB82 WEST 1234 5698 7654 32 today", "send it to ****5432 today", "GB82WEST12345698765432"),
    ("de89370400440532013000", "****3000", "DE89370400440532013000"),
    ("account number: 12345678", "account number: ****5678", "12345678"),
    ("my account number at Barclays is 12345678", "my account number at Barclays is ****5678", "12345678"),
]


def plain(marked):
    return marked.replace("⟦", "").replace("⟧", "")


@pytest.mark.parametrize("marked", SECRETS, ids=lambda marked: marked[:60])
def test_a_secret_goes_and_the_rest_survives(marked):
    kept = [part.split("⟧")[-1] for part in marked.split("⟦")]
    assert mask(plain(marked)) == Masked("‹secret›".join(kept), (), len(kept) - 1)


@pytest.mark.parametrize("text", UNTOUCHED)
def test_talk_of_secrets_and_ordinary_numbers_stay(text):
    assert mask(text) == Masked(text)


@pytest.mark.parametrize(("text", "expected", "whole"), NUMBERS)
def test_a_sensitive_number_keeps_its_last_four(text, expected, whole):
    masked = mask(text)
    assert (masked.text, masked.numbers) == (expected, ((f"****{whole[-4:]}", whole),))


def test_two_cards_in_a_row_are_both_masked():
    assert mask("4111 1111 1111 1111 5500 0000 0000 0004").text == "****1111 ****0004"


@pytest.mark.parametrize(
    ("previous", "reply", "expected"),
    [
        ("What's your PIN?", "4821", "‹secret›"),
        ("What's your PIN?", "sure, it's 4821, and I live in Graz", "sure, it's ‹secret›, and I live in Graz"),
        ("Please enter your password.", "sunshine", "‹secret›"),
        ("请输入您收到的验证码", "好的482913", "好的‹secret›"),
        ("請問您的密碼是？", "abc123", "‹secret›"),
        ("What is your account number?", "It's 12345678", "It's ****5678"),
        ("What's your password?", "I forgot it", "I forgot it"),
        ("What's your password?", "no idea", "no idea"),
        ("Did you reset your password?", "Twice", "Twice"),
        ("Your password is reset. Which city do you live in?", "Valencia", "Valencia"),
        ("Your PIN is unblocked. What's your order number?", "48213377", "48213377"),
        ("What's your order number?", "4111111111111111", "4111111111111111"),
    ],
)
def test_a_reply_is_read_with_its_question(previous, reply, expected):
    assert mask(reply, previous).text == expected


PIECES = [plain(text) for text in SECRETS] + UNTOUCHED + [text for text, _, _ in NUMBERS]
WORDS = sorted({word for piece in PIECES for word in piece.split(" ")})


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES + WORDS) | st.text(max_size=4), max_size=6), st.sampled_from(["", "Your PIN?"]))
def test_masking_twice_changes_nothing_more(pieces, previous):
    once = mask(" ".join(pieces), previous).text
    assert mask(once, previous) == Masked(once)

# Words that announce a secret, by what it looks like.
cues:
  # One token of any kind, or a few plain words.
  password: [password, passwords, newpassword, oldpassword, userpassword, dbpassword, pgpassword, passwd, pwd, pw, pword, pass word, passwort, pasword, passord, passwrd, p@ssword, p@ssw0rd, passw0rd, p/w, mima, passcode, pass code, wifi key, wi-fi key, network key, security answer, secret answer, secret word, memorable word, 密码, 口令, 密保答案]
  # Several plain words.
  phrase: [passphrase, pass phrase, seed phrase, recovery phrase, secret phrase, mnemonic phrase, seed words, recovery words, backup phrase, 助记词, 密语]
  # Digits, perhaps with letters.
  code: [pin, pins, p i n, p.i.n, pin code, pin number, pincode, cvv, cvv2, cvc, cvc2, csc, security code, otp, totp, 2fa, mfa, 2fa code, one-time code, one time code, verification code, sms code, login code, sign-in code, auth code, authentication code, authenticator code, access code, recovery code, backup code, backup codes, door code, gate code, alarm code, unlock code, safe code, locker code, garage code, keypad code, lock code, entry code, lockbox code, key safe code, unlocks with, combination to, combination for, combination is, code to the door, code to the front door, code to the gate, code to the safe, code to the garage, code to the alarm, digit code, code you sent, code you texted, code i received, code i got, digits on the back, pin码, 验证码, 校验码, 安全码, 动态码, 短信码, 认证码, 背面三位, 门禁码, 解锁码, 锁屏, 开锁码]
  # Six digits: any other code may be a reference.
  six_digits: [the code is, my code is, your code is]
  # A token that is not a word.
  key: [api key, api-key, api_key, apikey, accesstoken, authtoken, refreshtoken, clientsecret, secretkey, accesskey, privatekey, access key, access_key, secret key, secret_key, private key, private_key, license key, licence key, encryption key, account key, accountkey, ssh key, token, secret, credential, credentials, creds, logins, login details, pass, bearer, authorization, 密钥, 秘钥, 私钥, 令牌, 金钥]
  # A long token of letters and digits.
  long_key: [key]
# Within reach of one of these, or of a password's cue, a token of letters, digits and symbols is a password.
signing_in: [login, log in, logged in, log on, logon, sign in, signed in, sign-in, credentials, 登录, 登陆]
# What stands between the cue and the secret.
links: [":", "=", "->", "=>", "-", "'s", is, was, are, its, be, to, as, 是, 为, 成, 成了, 为了, 就是, 叫]
# "To" and "as" give the secret only beside one of these.
changes: [change, changed, changing, set, setting, reset, update, updated, switch, switched, made, make]
digits: [zero, oh, one, two, three, four, five, six, seven, eight, nine, 零, 〇, 一, 幺, 二, 两, 三, 四, 五, 六, 七, 八, 九]
# After these only a token that looks like a secret is taken.
weak_links: ["/", from, or, and, now, not, with, use, using, used, try, tried, typed, entered, enter, type, set, like, said, says, reads, one, 用, 用的, 输入, 输入了, 输了, 试了, 填, 从, 改, 换, 或, 或者, 和, 设置, 设了]
# These may stand after a link, or open a reply.
fillers: [now, just, still, actually, simply, currently, literally, probably, always, sure, ok, okay, "yes", yeah, oh, um, well, it, i think, here, 好的, 好, 嗯, 哦, 应该, 好像, 现在, 还]
# "The password for the office wifi is ..."
owners: [for, of, "on", at, to, here, i use, i set, i chose]
# A secret before its cue: "4821 is my PIN".
back_links: [is, was, as, that's, thats, 是, 就是, 为, 作为, 当作, 当, 做]
determiners: [my, the, your, our, a, his, her, 我的, 我, 您的, 你的, 您, 你]
# A token after one of these is something else.
other_things: [order, ticket, case, error, error code, reference, ref, phone, mobile, phone number, username, user, user name, user id, account, email, ssid, network, name, room, version, ending, ending in, zip, zip code, postcode, flight, model, card, sent to, send it to, 订单, 订单号, 单号, 工单, 错误码, 电话, 手机, 手机号, 账号, 用户名, 邮箱, 尾号, 名称, 名字, 房间, 型号, 卡号, 发到, 发送到]
# A number before one of these is a count.
units: [characters, chars, character, digits, digit, letters, words, times, days, minutes, hours, months, years, seconds, tokens, dollars, 位, 个, 次, 天, 分钟, 小时, 年, 月, 秒, 元, 块]
# A run of words that opens with one of these, or is cut short by one, is talk about the secret.
function_words: [a, an, the, my, your, his, her, our, their, its, it, it's, i, i'm, im, you, we, he, she, they, me, this, that, these, those, not, "no", "yes", never, too, so, very, also, still, just, now, always, already, being, been, is, was, are, be, in, "on", at, of, to, for, from, with, by, about, as, like, and, but, or, because, if, when, what, what's, which, where, how, why, who, can, can't, cannot, could, do, does, don't, dont, did, didn't, doesn't, isn't, won't, will, would, should, have, has, something, nothing, anything, somewhere, one, all, only, way, quite, pretty, rather, more, less, much, kind, kinda, sort, please, pls, btw, thanks, thank, again, anymore, today, yesterday, tomorrow, here, there, out, up, down, over, under, super, ok, okay, sure, sorry, nope, yeah, hi, hello, wait, hold, let, let's, help, hmm, idk, dunno, lol]
# One of these after a link describes the secret, as does a word in -ed or -ly.
descriptions: [wrong, incorrect, correct, right, invalid, valid, weak, strong, long, short, simple, easy, hard, difficult, complex, secure, insecure, safe, unsafe, private, confidential, same, different, old, new, fine, good, bad, great, terrible, awful, blank, empty, gone, lost, stolen, forgotten, forgot, broken, written, hidden, unknown, known, reset, set, sent, kept, due, case, case-sensitive, mandatory, optional, necessary, important, temporary, unique, random, similar, identical, useless, impossible, ready, available, unavailable, visible, none, "null", missing, working, failing, expiring, annoying, confusing, giving, showing, getting, causing, driving, acting, going, coming, taking, making, saying, pending, changing, asking, log, login, sign, access, get, open, unlock, change, make, keep, use, continue, see, enter, protect, work, stupid, done, longer, shorter, stronger, better, numeric, alphanumeric, remember, bearer, basic]
# Chinese text that holds one of these is talk about the secret.
chinese_talk: [什么, 多少, 啥, 不, 没, 错, 对, 吗, 呢, 吧, 的, 了, 我, 你, 您, 他, 她, 这, 那, 哪, 几, 否, 怎, 很, 太, 位, 个, 生日, 数字, 字母, 默认, 初始, 空, 一样, 必, 需要, 随机, 保密, 秘密, 功, 忘, 等, 好, 谢, 手机, 电话, 多久, 谁, 何]
# The turn before asks for the secret itself if it holds one of these before the cue, or `asks_after` after it.
asks: [what is, what's, whats, what was, what, enter, provide, tell me, give me, share, type, confirm, send, read, need, have your, get your, choose, pick, 输入, 提供, 告诉, 告知, 说, 报, 发, 设置, 确认]
asks_after: [":", please, 是, 多少, 发给, 告诉]
# Credentials that are known by their form alone, as regular expressions on the text as typed.
shapes:
  - '(?:sk|pk|rk)[-_](?:live_|test_|proj-|ant-)[\w-]{8,}'
  - 'sk-(?=[\w-]{0,40}[\dA-Z])[\w-]{16,}'
  - '(?:gh[pousr]_|github_pat_|glpat-|hf_|npm_|pypi-|whsec_|shpat_|dop_v1_|gsk_|xai-|ya29\.)(?=[\w-]{0,40}[\dA-Z])[\w-]{16,}'
  - 'mr_[\w-]{43}'
  - 'xox[abeprs]-[\w-]{10,}'
  - '(?:AKIA|ASIA)[A-Z0-9]{16}'
  - '(?:LTAI|AKID)[A-Za-z0-9]{12,}'
  - 'AIza[\w-]{30,}'
  - 'SG\.[\w-]{16,}\.[\w-]{16,}'
  - 'eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*'
# A passphrase may be a sentence, so only these openings show that it is talk about one.
not_a_phrase: [not, too, very, "no", in, "on", stored, written, saved, kept, lost, wrong, being, still, something, what, so, somewhere]
# Credentials that are known by what surrounds them. The group is the secret.
surrounded:
  - '://([^\s/:@]{0,128}:[^\s/]{1,256}|[\w-]{20,256})@'
  - 'hooks\.slack\.com/services/([\w/]{20,})'
  - 'discord(?:app)?\.com/api/webhooks/([\w/-]{20,})'
  - '(?i:authorization)["'']?[:=] ?["'']?Basic ([\w+/]{8,}={0,2})'
  - 'curl [^\n]{0,200}?(?:-u|--user) ["'']?[^\s:]{1,64}:([^\s"'']+)'
  - '(?:mysql|mariadb|mysqldump) [^\n]{0,200}?(?<!\S)-p(\S{3,})'
  - '<(?i:password|passwd|pwd|pin|secret|token|api_?key)>([^<‹]{1,200})</'

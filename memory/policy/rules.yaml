# The default rules. A tenant uploads a file of the same form.
#   name        unique in the file
#   pattern     RE2, in any letter case; simplified Chinese also matches the common traditional forms
#   action      assert, end or forget act on the slot with the group (?P<value>...);
#               clear ends whatever the slot holds, and end_that the value that the conversation has just named;
#               with these five, the group (?P<who>...) names whose slot it is, if not the speaker's;
#               any other word is a business operation, on (?P<reference>...) or else the nearest reference number
#   target      a slot
#   confidence  above 0, up to 1
#   unless      RE2; the rule does not fire in a sentence that matches
# A match in a clause that denies, supposes or merely asks does not fire.
rules:
  - name: cancel-refund-en
    pattern: '\b(cancel+|withdraw|call off|drop|stop|revoke|retract|scrap|take back|cancel+ing|withdrawing)\s+((my|the|this|that|our)\s+)?((pending|last|latest|recent|earlier|previous|current|open|order(\s+\S*\d\S*)?)\s+)?refund\b'
    unless: '\brefund (e-?mails?|notifications?|alerts?|messages?|policy)\b'
    action: cancel
    target: refund
    confidence: 0.95
  - name: cancel-it-en
    pattern: '\brefund( request)?( for order)?( \S*\d\S*?)?,? (but |and )?(now )?(please|(i )?(want|need|would like) to|i''d like to) (cancel|withdraw) it\b'
    action: cancel
    target: refund
    confidence: 0.85
  - name: drop-refund-en
    pattern: '\b((no longer|don''?t|do not) (want|need) (the|my|this|that) refund|(no longer (want|need) a refund|(don''?t|do not) (want|need) a refund any ?more)|refund( request)?( \S*\d\S*)? (to be )?(cancel+ed|withdrawn),? please|(want|like|need) (my|the|this|that) refund( request)?( \S*\d\S*)? (to be )?(cancel+ed|withdrawn)|never ?mind (about )?(the|my) refund)\b'
    unless: '\brefund( request)? (to|as|in|on|by|sent|paid|going|delayed|split)\b.*\b(card|account|credit|voucher|cash|cheque|check)\b|n(''?t|ot) (want|need) \w+ refund( request)?( \S*\d\S*)? (to|cancel+ed|withdrawn|delayed|stopped|closed)\b'
    action: cancel
    target: refund
    confidence: 0.85
  - name: reopen-refund-en
    pattern: '\b((re-?open|reinstate|resume|restore|reactivate|restart|resubmit|re-?apply for)\s+((my|the|this|that|our)\s+)?((cancel+ed|closed|last|earlier|previous|old)\s+)?refund|(want|like|need) (my|the|this|that) refund( request)?( \S*\d\S*)? ((to be )?(re-?opened|reinstated)|after all))\b'
    action: reopen
    target: refund
    confidence: 0.95
  - name: cancel-refund-zh
    pattern: '(取消|撤销|撤回|撤掉|终止|停止|放弃|关闭)(一下|掉)?(我的?)?(这|那|之前|刚才|上次|昨天|今天|刚刚?)?(申请|提交|发起)?(个|笔|次|单|的|的那笔|的那个)?(订单的|(订单号?)?[ A-Za-z0-9#-]+的?)?(退货)?退款|把[^，。！？,!?]{0,30}退款[^，。！？,!?不别]{0,24}(取消|撤销|撤回|撤掉|撤了)|退款(申请|单)?[ A-Za-z0-9#-]*(帮我|给我|请|麻烦)+(取消|撤销|撤回)|退款(申请|单)?[ A-Za-z0-9#-]*(取消|撤销|撤回)(掉|了)?(吧|一下)|^退款取消[。！!]?$'
    unless: '退款(通知|提醒|短信|政策)'
    action: cancel
    target: refund
    confidence: 0.95
  - name: drop-refund-zh
    pattern: '不(想|要|用|需要)?再?退款了|退款(申请)?我?不(要|用|需要)退?了'
    unless: '(怎么|为什么|为啥|凭什么|你们|商家|卖家)就?不'
    action: cancel
    target: refund
    confidence: 0.85
  - name: reopen-refund-zh
    pattern: '(重新(申请|发起|提交|开启|打开)|再次(申请|发起)|恢复|重启|重开)(一下)?(我的?)?(这|那|之前|刚才|上次|昨天)?(个|笔|次|单|的)?(订单号?)?[ A-Za-z0-9#-]*的?退款|把[^，。！？,!?]{0,30}退款[^，。！？,!?不别]{0,24}(恢复|重新(打开|开启|提交))|还是(想|要|想要)退款'
    action: reopen
    target: refund
    confidence: 0.95
  # An ending that names no value gives the tagger nothing to point at. One with a name or an old date is left to it.
  - name: left-job
    pattern: '\bi(''ve| have| just| finally| was| got| been| recently)* ((quit|lost|left|resigned from) my job|laid off|made redundant|fired|resigned)( today| yesterday| (this|last) (week|month))?\s*([.!,;]|$)|我(刚刚?|已经|今天|昨天|上周|上个月|最近|终于)*(辞职|离职|被裁员?|被辞退|被开除|失业)了'
    unless: '\b(once|ago|when|years?|back then|(19|20)\d\d)\b|以前|当年|那年|那时|曾经'
    action: clear
    target: employer
    confidence: 0.8
  - name: left-school
    pattern: '\bi(''ve| have| just| finally)* (graduated|dropped out of (school|college|uni(versity)?))( today| yesterday| (this|last) (week|month|term))?\s*([.!,;]|$)|我(刚刚?|已经|今天|上个月|终于)*(毕业|退学)了[啦啊哦呀]?\s*([.!,。]|$)'
    unless: '\b(once|ago|when|years?|back then|(19|20)\d\d)\b|以前|当年|那年|那时|曾经|等我'
    action: clear
    target: school
    confidence: 0.75
  # Nor does one that names its value by a pronoun.
  - name: left-that-school
    pattern: '\bi(''ve| have| just| finally)* dropped out( today| yesterday| (this|last) (week|month|term))?\s*([.!,;]|$)'
    unless: '\b(once|ago|when|years?|back then|(19|20)\d\d)\b'
    action: end_that
    target: school
    confidence: 0.75
  - name: left-that-home-en
    pattern: '\b(i|we|my (?P<who>[a-z-]+))(''m|''re|''ve|''s| am| are| is| have| has| just| actually| recently)* ((do(es)? ?n[o'']?t|not) (live|living) (there|(in|at) that \w+) (any ?more|any longer|now)|no longer (lives?|living) (there|(in|at) that \w+)|moved (out of|away from) (there|that \w+)|moved (out|away)( today| yesterday| (this|last) (week|month))?\s*([.!,;]|$))'
    unless: '\b(ago|when|(19|20)\d\d)\b'
    action: end_that
    target: residence
    confidence: 0.85
  - name: left-that-home-zh
    pattern: '(^|我们?(?P<who>[爸妈哥姐弟妹]{1,2}|儿子|女儿)?)(现在|已经|早就|上个月)*(不再?(住在?那[儿里边]?|在那[儿里边]?住)了|(从那[儿里边]?)?搬(走|出来)了)[啦啊哦呀]?\s*([.!,。]|$)'
    unless: '^(现在|已经|早就|上个月)*搬'
    action: end_that
    target: residence
    confidence: 0.85
  - name: left-that-job-en
    pattern: '\b(i|my (?P<who>[a-z-]+))(''m|''ve|''s| am| is| have| has| just| actually| recently)* ((do(es)? ?n[o'']?t|not) (work|working|employed) (there|(for|at|with) (them|that \w+)) (any ?more|any longer|now)|no longer (works?|working|employed) (there|(for|at|with) (them|that \w+))|(left|quit) that (job|company|firm)|stopped working there)\b'
    unless: '\b(ago|when|(19|20)\d\d)\b'
    action: end_that
    target: employer
    confidence: 0.85
  - name: left-that-job-zh
    pattern: '(^|我(?P<who>[爸妈哥姐弟妹]{1,2}|儿子|女儿|老公|老婆)?)(现在|已经|早就)*(不在那([儿里边]|家公司)?(工作|上班|干|做)了|(离开|不在)那家公司了)'
    action: end_that
    target: employer
    confidence: 0.85
  - name: stopped-that-drug
    pattern: '\bi(''m|''ve| am| have| just| actually| recently)* ((stopped|quit|no longer) (take|taking|on)|(do ?n[o'']?t|not) (take|taking|on)|came off|come off) (it|that|that (one|drug|medication)|them|those)( (any ?more|now)\b|( today| yesterday| (this|last) \w+)?\s*([.!,;]|$))|(那|这)个?药我?(现在|已经|早就)*(停|不吃)了|(^|我)(现在|已经|早就)*(停药了|不吃(那|这)个?药了)'
    action: end_that
    target: medication
    confidence: 0.85
  - name: parted-with-that
    pattern: '\b(i|we)(''ve| have| just| actually| recently)* ((sold|got rid of|scrapped) it\b|gave it away|(do ?n[o'']?t|no longer) (have|own) it( any ?more|\s*([.!,;]|$)))|(^|我)(已经|早就)*(把它)?(卖掉?|送人)了\s*([.!,。]|$)'
    action: end_that
    target: owns
    confidence: 0.85
  - name: went-off-that
    pattern: '\bi(''m|''ve| am| have| actually| really)* ((do ?n[o'']?t|not) (really )?(like|love|enjoy|into) (it|that|them) any ?more|no longer (like|love|enjoy|into) (it|that|them)\s*([.!,;]|$))|(^|我)(现在|已经|早就)*不再?(喜欢|爱吃|爱喝)(它|那个)?了[啦啊哦呀]?\s*([.!,。]|$)'
    action: end_that
    target: likes
    confidence: 0.85
  - name: lost-that-number
    pattern: '\bthat (phone )?number (do(es)? ?n[o'']?t work any ?more|no longer works|is(n''t| not) mine any ?more|is no longer (mine|in use))|\bi (do ?n[o'']?t (use|have) that number any ?more|no longer (use|have) that number)|那个(手机号码?|号码?)我?(已经|早就)*(不用|停机|注销)了'
    action: end_that
    target: phone
    confidence: 0.85
  - name: eats-meat
    pattern: '\bi(''m|''ve| am| have| now| started)* (?P<value>eat(ing)? meat again)\b'
    action: assert
    target: diet
    confidence: 0.8

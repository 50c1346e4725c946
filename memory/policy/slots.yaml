# The default slots. A tenant adds slots, or changes fields of these, with the same keys.
#   description     what a generative tagger is told
#   several         whether values coexist; otherwise a new value supersedes the old
#   owner           `sync` keeps conversation and forms from overwriting what the business system set
#   choices         a closed set: each value, with the words that mean it
#   pattern         what an open value must match
#   exclusive       with `several`: values that hold one of these words supersede each other
#   opposite        the slot in which the same value ends this one
#   excludes        for a value, the roles whose facts clash with it and go to review
#   overridable     behaviour that goes against it is kept as a temporary `override`
#   business        set by rules, and checked with the business system
#   domain          the least sensitive domain that its facts are filed under
#   retention_days  counted from storage or last use
#   critical        always in the context
#   confirm         past its retention it stays in the context, marked as needing confirmation
#   keys            words that find its facts although the statement lacks them
name: {description: "a name, or what to call the person", critical: true, keys: [name, called, call, 名字, 叫, 称呼, 姓名]}
residence: {description: "where the person lives now", keys: [live, residence, address, city, home, move, 住, 居住, 住址, 地址, 城市, 搬]}
hometown: {description: "where the person was born or grew up", keys: [hometown, born, grew, 老家, 家乡, 故乡, 籍贯, 出生]}
employer: {description: "the organisation that the person works for", domain: work, keys: [work, employer, company, job, 工作, 公司, 单位, 上班]}
occupation: {description: "a job title", domain: work, keys: [job, occupation, profession, work, career, 职业, 工作, 职位]}
school: {description: "the school attended now", domain: study, keys: [school, university, college, study, 学校, 大学, 上学, 就读]}
birthday: {description: "a date of birth", keys: [birthday, born, age, 生日, 出生]}
marital_status:
  description: single, partnered, engaged, married, separated, divorced or widowed
  keys: [marital, married, relationship, status, 婚姻, 结婚, 感情]
  excludes: {single: [spouse], divorced: [spouse]}
  choices:
    single: [single, unmarried, not married, never married, bachelor, unattached, 单身, 單身, 未婚, 没结婚, 沒結婚, 光棍, 没对象]
    partnered: [partnered, relationship, dating, taken, cohabiting, civil partnership, 恋爱, 戀愛, 脱单, 同居, 有对象]
    engaged: [engaged, 订婚, 訂婚]
    married: [married, remarried, newlywed, wed, wedding, hitched, tied the knot, 已婚, 结婚, 結婚, 结了婚, 领证, 领了证, 再婚, 新婚, 成家]
    separated: [separated, 分居]
    divorced: [divorced, divorce, divorcee, 离婚, 離婚, 离异, 離異, 离了]
    widowed: [widowed, widow, widower, 丧偶, 喪偶, 守寡]
phone: {description: "a phone number", pattern: '\d.*\d.*\d.*\d.*\d', keys: [phone, mobile, cell, number, contact, 电话, 手机, 号码, 联系]}
email: {description: "an email address", pattern: '\S@\S', keys: [email, mail, contact, 邮箱, 邮件]}
language: {description: "the language that the person speaks or wants answers in", critical: true, keys: [language, speak, 语言]}
contact_time: {description: "when to reach the person", keys: [contact, call, reach, time, 联系, 时间, 方便]}
risk_level:
  description: appetite for investment risk
  owner: sync
  domain: finance
  critical: true
  keys: [risk, appetite, tolerance, investor, 风险, 偏好, 等级, 投资]
likes: {description: "something that the person likes", several: true, opposite: dislikes, retention_days: 180, keys: [like, love, enjoy, favourite, favorite, hobby, prefer, 喜欢, 爱好, 偏好]}
dislikes: {description: "something that the person dislikes or avoids", several: true, opposite: likes, overridable: true, retention_days: 180, keys: [dislike, hate, avoid, 讨厌, 不喜欢, 忌口]}
diet:
  description: a way of eating, such as vegan
  several: true
  exclusive: [vegan, vegetarian, veggie, plant-based, pescatarian, pescetarian, flexitarian, omnivore, carnivore, meat again, 吃素, 素食, 纯素, 全素, 蛋奶素, 鱼素, 杂食]
  overridable: true
  retention_days: 365
  keys: [diet, dietary, eat, food, restriction, 饮食, 吃, 忌口]
allergy: {description: "an allergen or intolerance", several: true, domain: health, retention_days: 365, critical: true, confirm: true, keys: [allergy, allergic, intolerance, 过敏, 過敏, 忌口]}
condition: {description: "a lasting illness", several: true, domain: health, retention_days: 365, keys: [condition, health, illness, disease, medical, 病, 疾病, 健康, 病史]}
medication: {description: "a drug that the person takes", several: true, domain: health, retention_days: 365, confirm: true, keys: [medication, medicine, meds, drug, pill, take, 药, 用药, 服用]}
pet: {description: "an animal that the person keeps", several: true, keys: [pet, animal, 宠物, 养]}
owns: {description: "a car, device or property", several: true, keys: [own, 拥有]}
goal: {description: "what the person aims for", several: true, retention_days: 365, keys: [goal, plan, aim, 目标, 计划, 打算]}
constraint: {description: "a standing instruction or limit, whole and with its negation", several: true, overridable: true, critical: true, confirm: true, keys: [constraint, rule, restriction, 要求, 限制]}

# Set by rules, arbitration and the business system. They have no description, so no tagger proposes them.
refund: {business: true, domain: finance, retention_days: 180, keys: [refund, 退款]}
last_service: {critical: true, owner: sync, keys: [service, 服务, 业务]}
habit: {several: true, retention_days: 180, keys: [habit, routine, usually, 习惯, 通常, 平时]}
override: {several: true, retention_days: 30, keys: [recently, exception, 最近, 例外]}

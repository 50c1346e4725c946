# What a cluster may share. A fact must also be about the user, and be filed under the general domain.
slots: [likes, dislikes, language, contact_time]
# A value with one of these words is never shared, however common it is.
sensitive: [
  god, pray, prayer, praying, church, mosque, temple, synagogue, bible, quran, torah, religion, religious, christian,
  christianity, catholic, muslim, islam, islamic, jewish, judaism, hindu, hinduism, buddhist, buddhism, atheist, atheism,
  halal, kosher, gospel, worship, politics, political, election, democrat, republican, conservative, liberal, communist,
  socialist, union, protest, immigrant, gay, lesbian, bisexual, queer, transgender, lgbt, lgbtq, sex, porn, dating,
  gambling, casino, betting, cannabis, marijuana, weed, drug, therapy, pregnancy, pregnant, abortion, debt, loan,
  宗教, 祈祷, 祷告, 教堂, 礼拜, 清真, 寺庙, 佛, 基督, 天主, 伊斯兰, 穆斯林, 犹太, 圣经, 政治, 党, 选举, 工会, 抗议, 移民,
  同性恋, 双性恋, 跨性别, 性爱, 色情, 约会, 赌, 博彩, 大麻, 毒品, 药, 怀孕, 堕胎, 债, 贷款]

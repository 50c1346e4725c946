# Words that show a text to be about health or money. Model-written.
# An English word also matches its plural. `*` stands for at least three letters, and `_` for a space or a hyphen.
health: >-
  *itis *osis *emia *aemia *ectomy *otomy *ostomy *oscopy *plasty *opathy *algia *plegia *plegic *noma *coma *phoma *phobia
  *lepsy *leptic *rrhea *rrhoea *trophy *plasia *cardia *thyroid *thyroidism *lexia *lexic *praxia *iatrist *iatric *iatrician
  cardio* onco* neurol* derma* gyna* gyne* urolog* rheuma* endocrin* ophthalm* orthop* orthod* gastroe* haemo* hemo* schizo* radiol*
  *olol *pril *sartan *statin *dipine *prazole *conazole *cillin *mycin *cycline *floxacin *oxetine *azepam *zolam *triptan
  *triptyline *gliptin *gliflozin *glutide *formin *mab *tinib *ovir *avir *ivir *profen *codone *caine *isone *solone *terol
  *apine *idone *xaban *parin *thiazide *semide *dronate *opram *faxine *tidine *tadine *afil *pentin *gabalin *trigine
  doctor gp physician surgeon dentist dental optician optometrist therapist psychologist counsellor counselor counselling counseling
  midwife pharmacist pharmacy chiropractor physio physiotherapy physiotherapist dietitian paramedic hospital hospitalised
  hospitalized hospice clinic ambulance icu a&e emergency_room urgent_care outpatient inpatient care_home nursing_home carer caregiver
  medical medically medicine medication medicated meds drug pill prescription prescribed dose dosage mg mcg inhaler epipen injection
  infusion transfusion vaccine vaccinated vaccination jab antibiotic antidepressant antihistamine painkiller steroid opioid statin
  insulin lithium warfarin aspirin paracetamol tylenol advil codeine morphine methadone suboxone tramadol sertraline zoloft prozac
  lexapro xanax valium ambien adderall ritalin vyvanse wellbutrin seroquel ozempic wegovy mounjaro humira eliquis lipitor viagra
  accutane ventolin synthroid levothyroxine melatonin hrt estrogen oestrogen testosterone hormone contraceptive birth_control iud
  diagnosed symptom syndrome disease disorder illness sick_leave sick_note ill unwell chronic infection infected inflammation
  remission relapse relapsed flare_up side_effect surgery anaesthetic anesthesia transplant implant stent pacemaker catheter stoma
  prosthetic prosthesis amputee amputated wheelchair crutch crutches hearing_aid cpap dialysis chemo chemotherapy radiotherapy therapy rehab
  biopsy mri ct_scan x_ray ultrasound mammogram smear ecg ekg check_up checkup blood cholesterol glucose a1c hba1c bmi tested_positive
  cancer tumour tumor lump cyst polyp nodule ulcer hernia diabetes diabetic prediabetic asthma asthmatic copd eczema psoriasis acne rash
  lupus gout migraine headache seizure concussion heart_attack heart_failure heart_condition a_stroke angina arrhythmia afib
  hypertension aneurysm clot anaemic anemic pneumonia covid flu fever cough nausea nauseous vomiting dizzy dizziness vertigo tinnitus
  insomnia apnea apnoea sciatica ibs crohn crohn's celiac coeliac reflux gerd constipation constipated incontinence piles shingles herpes
  hiv hpv std sti chlamydia syphilis glaucoma cataract deaf hard_of_hearing colour_blind color_blind colorblind legally_blind
  dementia alzheimer parkinson palsy paralysed paralyzed disabled disability impaired impairment allergy allergies allergic intolerant intolerance
  depression depressed anxiety panic_attack bipolar ptsd ocd adhd autism autistic asperger neurodivergent anorexia anorexic bulimia bulimic
  suicidal suicide self_harm overdose mental_health burnout addiction addict alcoholic alcoholism sober sobriety obese obesity overweight
  pregnant pregnancy trimester miscarriage miscarried abortion ivf infertile infertility fertility postpartum postnatal c_section
  breastfeeding menopause perimenopause menstrual pcos fibroid prostate erectile ovary ovaries ovarian uterus cervical
  kidney liver lung bladder gallbladder bowel thyroid spine spinal artery arteries ligament tendon cartilage slipped_disc
  fracture fractured sprain sprained injury injuries injured stitches swollen bleeding pain ache backache toothache
  病 症 癌 瘤 药 藥 医 醫 疹 癣 疮 瘫 痪 孕 诊 診 疗 療 痔 疝 疼 咳 喘 痫 聋
  发炎 消炎 炎症 肺炎 肝炎 胃炎 肠炎 鼻炎 咽炎 肾炎 皮炎 节炎 周炎 膜炎 管炎 腺炎 囊炎 尾炎 耳炎 鞘炎 道炎 腔炎 柱炎
  过敏 過敏 不耐受 手术 手術 开刀 住院 出院 挂号 体检 體檢 复查 化验 活检 胃镜 肠镜 彩超 b超 核磁 拍片 心电图 输液 打针 疫苗 透析 移植 切除 康复 处方 毫克 副作用
  血压 血壓 血糖 血脂 血栓 血管 贫血 出血 抽血 验血 三高 尿酸 胆固醇 转氨酶 胰岛素 激素 抗生素 阳性 结节 结石 囊肿 息肉 溃疡 增生 硬化 感染 骨折 骨质 扭伤 拉伤 受伤 韧带
  心脏 心梗 心衰 心律 房颤 早搏 脑梗 中风 痛风 风湿 甲亢 甲减 甲状腺 乳腺 前列腺 子宫 卵巢 乙肝 丙肝 脂肪肝 肝功 肾功 肾衰 肾虚 结核 艾滋 梅毒 新冠 流感 感冒 发烧 头痛 头晕 胃痛 腰痛 痛经 便秘 腹泻 呕吐 耳鸣
  颈椎 腰椎 椎间盘 关节 近视 青光眼 白内障 色盲 失明 助听器 起搏器 轮椅 假肢 截肢 残疾 智齿 蛀牙 牙科 拔牙
  抑郁 憂鬱 焦虑 失眠 躁郁 双相 精神科 精神分裂 心理咨询 自闭 多动 痴呆 阿尔茨海默 帕金森 厌食 暴食 自残 自杀 酗酒 戒毒 成瘾
  流产 堕胎 产检 产后 剖腹产 预产期 哺乳 试管婴儿 月经 例假 绝经 更年期
  他汀 沙坦 地平片 洛尔 普利 拉唑 西林 霉素 头孢 沙星 西汀 西泮 唑仑 双胍 布洛芬 阿司匹林 华法林 舍曲林 褪黑素 胶囊
finance: >-
  salary salaries wage paycheck paycheque payslip payday payroll income earn earned earning take_home_pay pay_rise pay_raise pay_cut
  net_worth money savings debt owe owed owing loan lender borrowed mortgage remortgage remortgaged refinance refinanced
  overdraft overdrawn arrears repayment instalment installment down_payment foreclosure repossessed bankrupt bankruptcy insolvent bailiff
  credit_card debit_card credit_score credit_limit credit_report credit_rating credit_union credit_history fico apr interest_rate
  bank_account current_account checking_account joint_account my_bank our_bank banking iban sort_code direct_debit standing_order atm wire_transfer
  invest invested investing investment investor stocks stock_market stock_option brokerage dividend etf index_fund mutual_fund emergency_fund
  trust_fund equity crypto cryptocurrency bitcoin ethereum forex annuity annuities pension 401k ira roth isa superannuation rsu
  tax taxes taxed irs hmrc vat deductible insurance inheritance inherited alimony child_support welfare food_stamp on_benefits universal_credit
  afford finances financial financially financing cash_flow gambling tuition_fee the_rent my_rent our_rent in_rent
  工资 工資 薪 收入 到手 奖金 年终奖 提成 分红 存款 积蓄 储蓄 攒钱 存钱 省钱 缺钱 没钱 借钱 还钱 赚 亏了 亏损 欠 债 債 贷 貸 月供 按揭 首付 还款 分期 逾期 利息 利率
  银行卡 信用卡 储蓄卡 余额 额度 透支 转账 汇款 取现 流水账 账单 征信 失信 破产 抵押 担保 花呗 借呗 白条
  理财 理財 投资 投資 股票 炒股 股市 持仓 仓位 套牢 基金 定投 期货 期权 股权 比特币 外汇 收益 本金 资产 身家 遗产
  税 稅 社保 公积金 养老金 退休金 保险 保费 保单 理赔 低保 补贴 抚养费 赡养费 生活费 零花钱 房租 租金 收租 彩礼 赌

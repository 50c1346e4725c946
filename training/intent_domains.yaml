# The domain of each public intent, or group of intents (model-labelled). `unclear` ones are left out of training.
clinc150-train:
  otherwise: general
  health: [vaccines]
  finance: [banking, credit_cards, rollover_401k, w2, direct_deposit, taxes, payday, income, exchange_rate, travel_notification]
  work: [work]
  unclear: [insurance, insurance_change, nutrition_info, calories, calendar, calendar_update, reminder, reminder_update,
    todo_list, todo_list_update, definition, spelling, calculator, translate]
massive-zh-train:
  otherwise: general
  finance: [qa_stock, qa_currency]
  unclear: [calendar_set, calendar_query, calendar_remove, email_query, email_sendemail, general_quirky, qa_definition, qa_maths]
banking77-train:
  otherwise: finance
  unclear: [age_limit, country_support, edit_personal_details, lost_or_stolen_phone, passcode_forgotten, request_refund,
    unable_to_verify_identity, verify_my_identity, why_verify_identity, Refund_not_showing_up, terminate_account]

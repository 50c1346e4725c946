# Public rows that teach the message head what is not worth keeping. The kinds are model-labelled, by intent.
#   phrasings   how many rows of a kind an epoch shows; each epoch draws others
#   unless      rows that may tell something about the speaker, and are left out
- file: intents/clinc150-train.jsonl
  unless: "\\b(i am|i'm|im|i have|i've|i was|i had|i got|i just|i think|i live|i work|we|our|because|since|my (mom|dad|wife|husband|son|daughter|friend|sister|brother|dog|cat))\\b"
  request:
    phrasings: 400
    intents: [alarm, apr, are_you_a_bot, balance, bill_balance, bill_due, calculator, calendar, calories, carry_on, change_speed,
      change_volume, cook_time, credit_limit, credit_score, current_location, date, definition, directions, distance,
      do_you_have_pets, exchange_rate, flight_status, flip_coin, food_last, fun_fact, gas, how_busy, how_old_are_you,
      ingredient_substitution, ingredients_list, interest_rate, international_visa, meal_suggestion, meaning_of_life,
      measurement_conversion, next_holiday, next_song, nutrition_info, oil_change_how, play_music, plug_type, recipe, repeat,
      restaurant_reviews, restaurant_suggestion, roll_dice, routing, smart_home, spelling, tell_joke, time, timer, timezone,
      traffic, translate, travel_alert, travel_suggestion, user_name, vaccines, weather, what_are_your_hobbies,
      what_can_i_ask_you, what_is_your_name, what_song, where_are_you_from, who_do_you_work_for, who_made_you]
- file: intents/clinc150-train.jsonl
  unless: "\\bmy\\b"
  chat: {phrasings: 80, intents: [cancel, goodbye, greeting, maybe, "no", thank_you, "yes"]}
- file: intents/massive-zh-train.jsonl
  unless: "喜欢|讨厌|最爱|我[是在有们家住今昨刚已]|我的?(妈|爸|妻|老|丈|儿|女|朋)"
  request:
    phrasings: 400
    intents: [alarm_query, audio_volume_down, audio_volume_mute, audio_volume_up, cooking_query, cooking_recipe, datetime_convert,
      datetime_query, general_joke, iot_cleaning, iot_hue_lightchange, iot_hue_lightoff, iot_hue_lighton, music_query, news_query,
      play_game, play_music, play_radio, qa_currency, qa_definition, qa_factoid, qa_maths, qa_stock, recommendation_events,
      recommendation_movies, transport_query, transport_traffic, weather_query]

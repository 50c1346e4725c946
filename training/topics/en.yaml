# Model-written task dialogues. <name> is one of that list, the same throughout a dialogue; (a|b) is a choice.
# A dialogue is an opening, some `asks` (assistant >> user), a result, some `more` (user >> assistant) and maybe a
# closing. `intents` names the public requests that may stand in for an opening.
fillers:
  city: [Leeds, Boston, Denver, Oxford, Seattle, Norwich, San Jose, Bristol, Atlanta, York, Dublin, Portland, Lyon, Toronto]
  other_city: [London, Chicago, Manchester, Austin, Glasgow, Miami, Brighton, Oakland]
  day: [Monday, Tuesday, Wednesday, Thursday, Friday, Saturday, Sunday, tomorrow]
  time: [7 pm, "11:30", "9:15", 3pm, "17:45", 10 am, noon, "20:00", 6 pm]
  n: ["2", "3", "4", "5", "6", two, three, eight]
  area: [north, south, east, west, centre, old town]
  price: [cheap, moderately priced, expensive]
  food: [Italian, Chinese, Indian, Thai, French, seafood, Korean, vegetarian, Turkish]
  place: [The Copper Pot, Riverside House, The Linden, Golden Gate, Maple Lodge, Casa Verde, The Old Mill, Harbour View]
  street: [12 Mill Road, 480 Alder Street, 9 Station Lane, 731 Orchard Ave, 56 King Street]
  code: [K7Q2M9XA, 48ZP1LTB, RW5530NE, B0H6YD21]
  phone: ["01632 960 118", 555-0142, "01632960774"]
  sky: [rain, snow, fog, wind, frost, hail, clouds, sun]
  stop: [gas station, coffee shop, parking garage, supermarket, hospital, pharmacy, shopping mall, pizza place, rest area]
  event: [dentist appointment, team meeting, yoga class, dinner, doctor's appointment, football practice, conference, swimming lesson]
  person: [my sister, my boss, Priya, Tom, my father, the sales team]
  sight: [museum, park, theatre, gallery, swimming pool, nightclub, college, boat trip, cinema]
  item: [headphones, jacket, laptop, coffee maker, shoes, phone, desk lamp]
  subject: [compound interest, photosynthesis, the French Revolution, black holes, inflation, vaccines, machine learning]
  tool: [Python, SQL, JavaScript, Docker, Excel, git]
greetings: ["Hi, ", "Hello! ", "Hey, ", "Good morning. ", "Hi there. ", "Can you help me? "]
switches: ["Also, ", "Thanks. ", "By the way, ", "Great. One more thing: ", "Different question: ", "OK. Now ", "Yes, also "]
offers: [" Anything else?", " Is there anything else I can help you with?", " Can I help with anything else today?", " Will that be all?"]
more:
  - (Sorry, |)(can you repeat that|what was that again)? >> (Of course|Sure), I have sent you the details.
  - (Are you sure|Can you double check|Could you try again)? >> I checked again and (it is the same|that is right).
  - (That sounds good|That works|OK, that's fine|Yes please|Sure, go ahead|Yes, that one). >> (All done|Great, it is set|Okay, done).
  - (Hmm, |No, |)(is there another option|what else is there|any others)? >> (There is one other|That is the only one I can find).
  - (Why is that|What do you mean|Tell me more about it|How does that work)? >> (Let me explain in more detail|It depends on a few things).
closings:
  - (Thanks|Thank you|thanks|thank you|Great, thanks|Perfect, thank you|Okay thanks|Thank you very much|Cheers)(.|!|) >> (You're welcome|You are welcome|No problem|Anytime|My pleasure|Glad to help|Happy to help|you're welcome)(.|!|, have a good day.|, take care!)
  - (No, |No thanks, |Great, |Thank you, |)(that's all I need|that will be all|that is everything for today|I'm all set)(.|. Goodbye.|, thanks!) >> (Thank you for using our service|Have a wonderful day|Enjoy your stay|Glad I could help|Have a safe trip)(.|!|. Goodbye!)
  - (Thanks for your help|You've been very helpful|I appreciate it)(.|, bye.|. Have a nice day.) >> (Goodbye|You too, bye|Let us know if you need anything else|It was a pleasure).
tasks:
  restaurant:
    intents: [restaurant_suggestion, restaurant_reservation]
    opens:
      - (I'm looking for|I need|Can you find me|I'd like to find) (a <price> restaurant|a place to eat|somewhere that serves <food> food)( in the <area>|).
      - (Do you know|I want information on|Can you tell me about) a restaurant called <place>?
    asks:
      - (There are several. |)What kind of food would you like? >> (<food>, please|I'd like <food> food|I don't mind, as long as it is <price>).
      - Do you have (an area|a price range) in mind? >> (It should be in the <area>|Something <price>|No preference. What do you recommend?)
      - Sorry, nothing matches that. Shall I try another cuisine? >> (How about|Is there one that serves) <food> food (instead|in the same area)?
    results: ["<place> is a <price> <food> restaurant in the <area>.( Would you like a table?|)", "I recommend <place>.( Shall I book it?|)"]
    more:
      - (Yes, |Please |I'd like to |Can you )book a table for <n> (people |)at <time> on <day>. >> (Your table is booked|The booking went through). Your reference is <code>.
      - (Can I have|What is|I just need) (the|their) (address|phone number|postcode)( please|)? >> They are at <street>, and the number is <phone>.
      - (What about|Could you try) (an hour earlier|<time>)( instead|)? >> That worked, the table is yours.
      - (What kind of food do they serve|What's the price range)? >> They serve <food> food and are <price>.
  hotel:
    intents: [book_hotel]
    opens:
      - (I need|I'm looking for|Please find me|I would like) (a place to stay|a <price> hotel|a guesthouse|a room)( in the <area>| with free parking| in <city>|).
      - (I'm trying to find|Do you have details of) a hotel called <place>.
    asks:
      - (I have many options. |)Which part of town do you prefer? >> (The <area>, please|The area doesn't matter, but I need free wifi).
      - What price range would suit you? >> (I'd like something <price>|It should be <price> and have 4 stars|I am looking for a <price> one with parking).
      - How many nights, and for how many guests? >> <n> people, (3|two|5) nights, starting <day>.
    results: ["<place> is a <price> 4 star hotel in the <area>.( Shall I reserve a room?|)", "How about <place>? It has free wifi and parking."]
    more:
      - (Does it|Do they|Do any of them) (have|include) (free parking|internet|breakfast)? >> Yes, (it does|that is included).
      - (Book it|I need to book it|I'd like a reservation) for <n> people and (2|4) nights from <day>. >> (Done|Your room is reserved). The confirmation number is <code>.
      - (How about|Can you try) (just one night|a shorter stay|another hotel in the same price range)? >> I was able to book that.
      - (Could I get|I'll need) the (reference number|address and phone number|star rating)( too|). >> Certainly, it is <code>. They are at <street>.
  train:
    opens:
      - (I need|I'm looking for|Can you find|Help me find) a (train|coach) (to <city>|from <other_city> to <city>|leaving <other_city>)( on <day>| that arrives by <time>|).
    asks:
      - Where (will you be leaving from|are you headed)? >> (I'm leaving from <other_city>|I am going to <city>|From <other_city> to <city>)( on <day>|).
      - (There are a lot of trains. |)What day and time? >> (I need to|I want to|It should) (leave after|arrive by) <time>( on <day>|).
    results: ["The <time> service gets to <city> in good time.( Would you like tickets?|)", "There is a train leaving <other_city> at <time>. Does that work?"]
    more:
      - (Yes, |)(I need|please book|I'd like) <n> (tickets|seats)( on that train|). >> Booked. The total is 38.40, payable at the station. Reference <code>.
      - (What is|Can you give me) the (travel time|price|arrival time|train number)( for that|)? >> It takes 50 minutes and costs 16.60.
      - Is there (a later|an earlier) one? >> They run every hour.
  taxi:
    intents: [uber]
    opens: ["(I need|Please book|I'd like to book|Can you get me) a (taxi|cab)( to <place>| from <place>| for <time>|)."]
    asks:
      - Where (should it pick you up|are you going)? >> (From <place>|I'm going to <place>|I want to be picked up at <street>).
      - What time (would you like to leave|do you need to arrive)? >> (I want to leave after|I need to be there by|) <time>.
    results: ["A (grey Toyota|white Skoda|black Ford) is booked. The driver's number is <phone>."]
    more: ["(What kind of car is it|Can I have the contact number)? >> It is a saloon, and you can call <phone>.", "How much will it cost? >> About 14, depending on traffic."]
  sights:
    intents: [travel_suggestion]
    opens:
      - (I'm looking for|Can you suggest|Are there any) (places to go|things to do|a <sight>|attractions)( in the <area>| in town| in <city>).
      - (I'm planning a trip to <city>|I'm visiting next week) and (want to see a <sight>|need some ideas).
    asks: ["(What type of place|Which area) interests you? >> (A <sight> would be nice|Anything in the <area>|Surprise me, what's your favourite?)"]
    results: ["(I suggest|You might enjoy) <place>, a <sight> in the <area>.( Entry is free.|)"]
    more: ["(What's|Can I get|I need) the (entrance fee|address|postcode|phone number)( and the area|)? >> It is at <street>, and entry is 5.", "When (is it open|do they close)? >> Until <time> every day."]
  weather:
    intents: [weather]
    opens:
      - (What's|what is|Give me|Check) the (weather|forecast|temperature)( in <city>| for this week| for <day>| like today|)(?|)
      - (Will there be|Is there going to be|Should I expect) <sky> (in <city>|on <day>|this week)(?|)
    asks: ["(Which city|For what city|Where) (do you want the weather for|are you asking about)? >> (<city>|In <city>, please|I want it for <city>|Check <city> for <day>)"]
    results: ["(There will be|There is no|Expect) <sky> in <city> (on <day>|this week|today).", "In <city> it will be (warm|cold|overcast), with a low of 40F and a high of 60F."]
    more: ["(And|What about|How about) (<day>|the weekend|in <other_city>)? >> (Clear skies|Some <sky>) then.", "Will (it be hot|there be any <sky>)( that day| there|)? >> (No, none is forecast|Yes, on <day>)."]
  navigation:
    intents: [directions, traffic]
    opens:
      - (Where is|where's|Find|Take me to|Give me directions to|Get me to) (the nearest|a nearby|the closest) <stop>(?|.|)
      - (I need|Find) (a|the fastest route to a) <stop>(.| near me|, avoiding traffic)
    asks: ["There are two nearby, <place> and one further on. Which one? >> (The closest|Whichever has less traffic|Let's go to <place>|Pick the quickest route, please)."]
    results: ["(The nearest <stop> is <place>,|<place> is) <n> miles away.", "There is a <stop> at <street>.( Want directions?|)"]
    more:
      - (What's the address|Give me the address|Where is it)(?| please) >> <place> is at <street>.
      - (Is there any traffic on the way|Is that the fastest route|Can we avoid heavy traffic)? >> (There is light traffic, but it is the quickest way|The road is clear).
      - (OK, |Great, |)(set the navigation|send the route to my screen|take me there)(.| please) >> (The route is on your screen|Navigating now)(.|, drive safely.)
  calendar:
    intents: [calendar, calendar_update, reminder_update, schedule_meeting, meeting_schedule]
    opens:
      - (Schedule|Set a reminder for|Remind me about|Add) (a|my) <event>( on <day>| at <time>| with <person>|)(.|)
      - (When is|What time is|Check the date of) my (next |)<event>(?|)
    asks: ["(What day and time|When should I set it for)? >> (<day> at <time>|Make it <time> on <day>|Set it for the 12th at <time> with <person>)", "You have two. Which one do you mean? >> The one (on <day>|with <person>)."]
    results: ["(Your <event> is|Reminder set for your <event>) on <day> at <time>."]
    more: ["(Who is coming|Who else will be there|Where is it|What's on the agenda)? >> It is with <person>, in room 4.", "(Move it to|Actually make it) <time>. >> Changed to <time>."]
  order:
    intents: [order_status]
    opens: ["(Where is|Can you check on|I haven't received) (my order|the <item> I ordered|order <code>)?", "I (want to return|need a refund for|was sent the wrong) <item>."]
    asks: ["(What is the order number|Can I have your order id)? >> (It's |)<code>", "What went wrong? >> (It arrived damaged|It doesn't fit|The box was empty)."]
    results: ["Your <item> (shipped on <day> and should arrive in <n> days|can be returned within 30 days)."]
    more: ["(Can I change the delivery address|Which courier has it|Who pays for the postage)? >> I've emailed you the details.", "(When will it arrive|How long does the refund take)? >> About <n> working days."]
  bank:
    intents: [balance, transfer, report_lost_card, pay_bill, card_declined, credit_limit, report_fraud, pin_change]
    opens: ["(I have a problem with|I need help with|There's a strange charge on) my (card|savings account|bank account)."]
    asks: ["Please confirm the last four digits. >> (4417|They are 9032)", "Which account is this for? >> (Checking|My savings|The joint one)."]
    results: ["(I have found the account and taken care of it|That is done, and your balance is 1,240.50)."]
    more: ["(Is there a fee for that|How long will it take|Will I get a confirmation)? >> There is no fee, and you will get a text by <day>."]
  support:
    opens: ["My (<item>|wifi|printer|app) (won't turn on|keeps disconnecting|stopped working).", "I (can't log in|forgot my password)."]
    asks: ["When did it start? >> (Since <day>|After the last update).", "Have you tried restarting it? >> (Yes, twice|I did, and nothing changed|Not yet, one moment)."]
    results: ["Hold the reset button for ten seconds, then sign in again."]
    more: ["(It still doesn't work|Now I get a different error|I can't find that button). >> Then let's try the settings menu.", "Will I lose my data? >> No, it is backed up."]
  clinic:
    opens: ["I('ve had| have) (a headache|a bad cough|back pain|a rash) (for <n> days|since <day>).", "I need to (see a doctor|renew my prescription)."]
    asks: ["Any other symptoms? >> (A slight fever|No, just that|I feel tired all the time).", "Are you taking anything? >> (Only ibuprofen|Nothing so far)."]
    results: ["It would be best to have it checked. There is an opening on <day> at <time>."]
    more: ["(Is it serious|Should I be worried|What can I do until then)? >> Rest and drink plenty, and call if it gets worse."]
  explain:
    opens: ["(Explain|Can you explain|Tell me about|Help me understand) <subject>."]
    asks: ["How much do you know already? >> (Almost nothing|Just the basics)."]
    results: ["Here is a short overview of <subject>. It helps to start with the main idea and then look at an example, since the details follow from it."]
    more: ["(Can you give an example|Put it more simply|Why does that matter|Summarise that in one line). >> Think of it as a chain of small causes, each feeding the next."]
  code:
    opens: ["(How do I|What's the best way to) (sort a table|read a file|remove duplicates|undo a change) in <tool>?", "I'm getting an error in <tool>."]
    asks: ["Can you show what you have? >> (It's just a loop over the rows|It says the name is not defined)."]
    results: ["<tool> has a built-in way to do this. Call it on your data and check what comes back before you save it."]
    more: ["(Can you make it faster|What if the input is empty|Add comments to it|That throws an error). >> Here is a version that handles that."]
  writing:
    opens: ["(Write|Draft|Help me write) (an email to <person>|a cover letter|a birthday poem|a complaint to my landlord)."]
    asks: ["What tone would you like? >> (Friendly but brief|Formal, please)."]
    results: ["Here is a draft. It opens with the main point and ends with a clear next step."]
    more: ["(Make it shorter|A bit less formal|Mention that I'm away on <day>|Now translate it into French). >> Here is the new version."]
  cooking:
    intents: [recipe, meal_suggestion]
    opens: ["(What can I cook|Give me a <food> recipe) for (tonight|<n> people)?"]
    asks: ["Anything you don't eat? >> (No mushrooms|Nothing too spicy)."]
    results: ["Try a one-pan dish: fry the onions, add the rest and simmer for twenty minutes."]
    more: ["(Can I use something else instead of onions|How long does it keep|What goes well with it)? >> Leeks or rice work well, and it keeps for two days."]
# A second half that belongs to the request before it.
tails: [send it to me, tell me how much it costs, let me know, book it, save it, email me the result, make it quick, tell me why, confirm it with me, what should I do, how long will that take, I'm in a hurry, that's all, thank you, what is their phone number, give me the address, is it free, can you fix it]
# Things asked for by name alone, as in "check this, then that".
things: [the status of my refund, the warranty on my <item>, the weather in <city>, my account balance, the delivery date of the <item>, the invoice for last month, "tomorrow's schedule", the opening hours of <place>, the cancellation terms, "my <item>'s repair progress", the tracking for parcel <code>, the exchange rules for the <item>, the price of the <item>, my loyalty points]
verbs: ["check ", "look up ", "show me ", "tell me ", "I need ", "find "]

city: [Leeds, Osaka, Nairobi, São Paulo, Denver, Kraków, Ho Chi Minh City, Porto, Winnipeg, Pune, Accra, Tbilisi, Salt Lake
    City, Lyon, Cape Town, Brisbane, Tromsø, Medellín, Chengdu, Glasgow, Austin, New York, Berlin, Seattle, Toronto, London,
  Chicago, Shanghai, San Francisco, Kuala Lumpur, Izmir, Utrecht, Galway, Baton Rouge, Newcastle upon Tyne, Cebu, Busan, Lagos,
  Valparaíso, Wellington, Abu Dhabi, Ann Arbor, Ljubljana, Brooklyn, St. Louis, Marrakesh, Bengaluru, Boise, Malmö, Buenos
    Aires, Tucson, Zurich, Milton Keynes, Lahore, Boston, Portland, Madrid, Sydney, Hangzhou, LA, NYC, Cluj-Napoca, Des Moines,
  Oaxaca, Nashville, Singapore, Atlanta, Tel Aviv, Dublin, Paris, Aarhus, Adelaide, Albuquerque, Amman, Antwerp, Baltimore,
  Basel, Belfast, Bilbao, Bologna, Bordeaux, Bristol, Brno, Calgary, Cardiff, Charlotte, Cleveland, Cologne, Da Nang, Dallas,
  Detroit, Durban, Edinburgh, Fresno, Gdańsk, Guadalajara, Halifax, Hamburg, Helsinki, Houston, Istanbul, Jaipur, Kampala,
  Kyoto, Las Vegas, Leipzig, Lisbon, Los Angeles, Manchester, Memphis, Miami, Minneapolis, Montreal, Munich, Nantes, New Orleans,
  New York City, Omaha, Orlando, Philadelphia, Phoenix, Quito, Reno, Riga, Rotterdam, San Diego, Sapporo, Seville, Sheffield,
  Split, Tallinn, Tampere, Trieste, Turin, Vancouver, Vienna, Wuhan, York, Reading, Bath, Nice]
country: [Canada, Kenya, Japan, Brazil, New Zealand, Poland, Vietnam, Ghana, Portugal, South Korea, Mexico, India, Norway,
  Egypt, Chile, Ireland, Germany, Sri Lanka, Costa Rica, Australia, France, Italy, Nigeria, Peru, Turkey, Scotland, China,
  Spain, Estonia, Nepal, Jamaica, South Africa, Ukraine, Thailand, Morocco, Greece, Sweden, Uruguay, England, Iran]
region: [Texas, Ohio, California, Yorkshire, Bavaria, Ontario, Queensland, Kerala, North Carolina, Florida, Alaska, Cornwall,
  Tuscany, British Columbia, Vermont, New Jersey, Sichuan, Catalonia, Nova Scotia, Montana, Georgia, West Virginia, Oregon,
  Hokkaido, Wales, Michigan, Arizona, Tasmania, Colorado, Hawaii, Maine, Punjab, Brittany, Alabama, Iowa, Utah, Kansas, Alberta,
  New Mexico, Sicily]
company: [Siemens, Google, Tesco, Deloitte, Safaricom, Infosys, Walmart, Maersk, Bank of America, Shopify, Rolls-Royce, Mayo
    Clinic, Nestlé, Toyota, IKEA, Procter & Gamble, Stripe, Air Canada, Huawei, Mercado Libre, Starbucks, HSBC, Northwind
    Logistics, Brightpath Labs, St. Mary's Hospital, Amazon, Microsoft, Pfizer, FedEx, Home Depot, Goldman Sachs, Airbus,
  Costco, KPMG, Unilever, Grab, Atlassian, Kestrel Analytics, Harlow & Finch, Oakridge Dental, Deutsche Bahn, Samsung, Tencent,
  Spotify, Royal Mail, Kaiser Permanente, Blue Heron Studios, Vodafone, IBM, McDonald's, Target, Novo Nordisk, Acme Corp,
  Qantas, Tata Steel, Verity Insurance, Apple, Netflix, Lidl, Boeing, Aldi, Nike, UPS, Uber, Disney, Subway, Walgreens, Best
    Buy, Ford, Intel, Oracle, Barclays, Red Cross, NASA, NHS, BBC, Delta, Marriott, Pizza Hut, Wells Fargo, Bosch, Philips,
  Ericsson, Accenture, Fernhill Foods, Quillon, Larkspur Media, Tidewell Energy, Redfern & Sons, Ostrava Glassworks, Cobalt
    Freight, Meridian Health, Pinecrest Credit Union, Zentara, Alder Systems, Greyfield Motors, Lumio, Vantage Robotics, Corvane
    Pharma, Sunridge Hotels, Hexley, Marlow Textiles, Bluefin Capital, Ardent Mining]
job: [nurse, teacher, software engineer, plumber, data analyst, truck driver, pastry chef, dentist, paralegal, product manager,
  welder, librarian, pharmacist, graphic designer, midwife, firefighter, barista, tax adviser, civil engineer, flight attendant,
  social worker, carpenter, vet, journalist, translator, speech therapist, real estate agent, marine biologist, cashier, lawyer,
  UX researcher, bus driver, hairdresser, police officer, mechanic, high school teacher, backend developer, physiotherapist,
  farmer, waitress, bartender, photographer, crane operator, dental hygienist, financial analyst, sales rep, locksmith, sound
    engineer, personal trainer, warehouse supervisor, doctor, pilot, stay-at-home dad, court reporter, tattoo artist, chef,
  writer, project manager, data scientist, security guard, receptionist, piano tuner, professor, radiographer, baker, butcher,
  chemist, dancer, florist, geologist, janitor, judge, lifeguard, machinist, musician, nanny, paramedic, painter, postman,
  programmer, psychologist, researcher, roofer, sailor, scientist, secretary, singer, soldier, surgeon, surveyor, tailor,
  taxi driver, therapist, tour guide, veterinarian, waiter, web developer, yoga instructor, bank teller, dietitian, lab technician,
  line cook, bookkeeper, copywriter, recruiter, lecturer, freelance designer, forklift driver, museum curator, beekeeper]
ajob: [accountant, architect, electrician, actuary, engineer, optician, ICU nurse, editor, illustrator, actor, artist, office
    manager, anaesthetist, air traffic controller, interpreter, economist, occupational therapist, HR manager, IT consultant,
  auditor, insurance broker, event planner, archivist, iOS developer, English teacher, attorney, electrical engineer, investment
    banker, undertaker, animator, arborist, operations manager, EMT, audiologist, interior designer, estate agent, athletic
    trainer, oncologist, executive assistant, upholsterer]
school: [MIT, McGill, University of Cape Town, UCLA, Tsinghua University, Trinity College Dublin, ETH Zurich, Ohio State,
  Lincoln High School, King's College London, NYU, IIT Bombay, Monash, Georgia Tech, Sciences Po, University of Toronto, Riverside
    Community College, Oxford, Stanford, TU Delft, Seoul National University, Makerere University, Purdue, Westfield Academy,
  Berklee, UNAM, Penn State, LSE, University of Michigan, Kyoto University, Rutgers, Uppsala University, Howard University,
  NUS, Texas A&M, Durham, KU Leuven, Juilliard, Maple Grove Middle School, Arizona State, Elmwood Primary, St. Brendan's,
  Hillcrest Elementary, Northgate High, Kingsmead School, Harvard, Yale, Leiden University, Fudan, Ashford Grammar, Cedar
    Ridge Academy, Little Acorns Nursery, Bocconi, Duke, Parkview Middle School, Imperial College]
first: [Amara, Tom, Priya, Wei, Sofia, Mateo, Yuki, Olu, Hannah, Dmitri, Fatima, Liam, Noor, Ingrid, Kwame, Chloe, Ravi, Mei,
  Jorge, Aoife, Sam, Alex, Zainab, Ben, Lucia, Tariq, Emma, Jin, Nadia, Oscar, Thandiwe, Jack, Anika, Marco, Leila, Max, Sarah,
  David, Mary Jane, Jean-Luc, Siobhan, Kai, Rosa, Hugo, Grace, Mike, Lily, Arjun, Freya, Bob, Jo, Will, Esi, Minh, Carmen,
  Aaron, Abby, Adam, Alice, Amy, Andy, Anna, Beatriz, Bill, Brian, Carl, Cathy, Chris, Connor, Dave, Derek, Diego, Eddie,
  Ellen, Eric, Farah, Frank, Gary, Greta, Hamid, Holly, Ian, Isla, Jake, James, Jane, Jenny, Jessica, Jim, Joe, John, Julie,
  Karen, Kevin, Kim, Larry, Laura, Linda, Lisa, Mark, Mary, Matt, Megan, Nancy, Nick, Paul, Rachel, Rick, Ryan, Sally, Steve,
  Sue, Tina, Tony, Vera, Wendy, Yara, Zoltan, Hope, Rose, Sanjay, Tomasz, Ximena]
she: [Amara, Priya, Sofia, Hannah, Fatima, Ingrid, Chloe, Mei, Aoife, Zainab, Lucia, Emma, Nadia, Anika, Leila, Sarah, Rosa,
  Grace, Lily, Freya, Esi, Carmen, Mia, Olivia, Ava, Keiko, Ruth, Yasmin, Nina, Zoe, Helen, Marta, Divya, Imani, Clara, Wanjiru,
  Beth, Elena, Tess, Linh]
he: [Tom, Mateo, Dmitri, Liam, Kwame, Ravi, Jorge, Ben, Tariq, Oscar, Jack, Marco, Max, David, Hugo, Mike, Arjun, Bob, Noah,
  Ethan, Leo, Kenji, Omar, Pavel, Sean, Luis, Henrik, Chidi, Yusuf, George, Ivan, Theo, Daniel, Raj, Felix, Andre, Hao, Peter,
  Tunde, Nico]
fullname: [Amara Okafor, Tom Whitfield, Priya Raman, Li Wei, Sofia de la Cruz, Mateo Rojas, Yuki Tanabe, Hannah Berg, Dmitri
    Volkov, Fatima Al-Sayed, Liam O'Rourke, Ingrid Solheim, Kwame Boateng, Chloe Martin, Ravi Menon, Nguyen Thi Lan, Jorge
    Paredes, Aoife Brennan, Sam Carter, Zainab Hussain, Pieter van Dijk, Emma Lindqvist, Park Ji-ho, Nadia Haddad, Oscar Nowak,
  Thandiwe Dube, Jack Miller, Marco Bellini, Sarah Chen, David Katz, Anne-Marie Roux, John Smith, Grace Mwangi, Maria Santos,
  Ahmet Kaya, Ruth McAllister, Eleni Pappas, James T. Holloway, Tui Ngata, Olga Petrenko, Bea Kowalczyk, Arun Pillai, Colm
    Devlin, Hye-jin Seo, Lars Eide, Mina Farouk, Pablo Ortiz, Tessa Quill, Uche Eze, Viktor Hajek, Wren Abbott, Yosef Mizrahi,
  Jon Reed, Katy Moss, Ines Carvalho, Rob Young, Mara Voss, Neil Banks]
nick: [Lizzy, AJ, Mo, Dr. Rao, Mrs. Patel, Sunny, Big Al, Kat, Mr. Chen, Teddy, Bea, Captain, Jules, Nate, Ms. Okoye, Vic,
  Dee, Professor Lund, Gabi, Rob, TJ, Frankie, Pip, Ollie, Coach, Maggie, Sasha, Ace, Liv, Manny, Izzy, Chuck, Bee, Raf, Steph,
  Doc, Kiki, Ned, Lulu, JP]
food: [sushi, pizza, cilantro, mushrooms, spicy food, olives, pad thai, blue cheese, dark chocolate, tacos, ramen, broccoli,
  jollof rice, liver, seafood, ice cream, dim sum, Thai food, pierogi, biryani, raw onions, oysters, mac and cheese, kimchi,
  steak, pancakes, durian, falafel, lamb, eggplant, Italian food, fried chicken, pho, cheesecake, Brussels sprouts, hot pot,
  anchovies, burgers, pasta, tofu, liquorice, fish and chips, mangoes, pork, red meat, ceviche, dumplings, curry, beetroot,
  sourdough, lasagna, Mexican food, pickles, shakshuka, barbecue, celery, sweets, paella, tomatoes, bacon, apples, bagels,
  bananas, beans, burritos, cabbage, cake, candy, carrots, cheese, chicken wings, chips, chocolate, coconut, cookies, coriander,
  crab, donuts, fast food, fish, french fries, garlic, hot dogs, hummus, junk food, kale, ketchup, lobster, marzipan, mayonnaise,
  meat, mustard, noodles, onions, peas, pineapple, popcorn, risotto, salad, salmon, soup, spaghetti, spinach, strawberries,
  tiramisu, tuna, vegetables, waffles, watermelon, Indian food, Chinese food]
drink: [black coffee, green tea, oat milk lattes, red wine, craft beer, bubble tea, whisky, espresso, kombucha, Diet Coke,
  matcha, sparkling water, chai, gin, orange juice, hot chocolate, Earl Grey, cold brew, coffee, tea, beer, lemonade, rooibos,
  yerba mate, cider, soda, energy drinks, tequila, iced americano, sake, milk, smoothies, champagne, root beer, oolong, cappuccino,
  white wine, horchata, ginger ale, decaf]
hobby: [hiking, knitting, chess, birdwatching, gardening, baking, rock climbing, photography, board games, reading, pottery,
  fishing, video games, camping, woodworking, karaoke, salsa dancing, painting, yoga, cooking, crosswords, geocaching, scuba
    diving, calligraphy, traveling, running, swimming, cycling, stargazing, origami, shopping, horseback riding, writing poetry,
  urban sketching, Dungeons & Dragons, kayaking, jigsaw puzzles, thrifting, meditation, sewing, surfing, dancing, singing,
  hunting, collecting stamps, restoring old cars, skiing, watching movies, foraging, drawing, travelling, writing, cars, animals,
  horses, dogs, cats, music, movies, books, art, history, math, nature, fashion, poetry, puzzles, museums, sailing, opera,
  theatre, comics, motorcycles, roller coasters, working out, playing guitar, watching TV, going to concerts, long walks,
  road trips]
verb: [ski, swim, read, cook, dance, hike, paint, sing, travel, run, fish, draw, bake, knit, surf, shop, camp, hunt, write,
  skate, garden, sew, play guitar, play video games, ride horses, watch movies, work out, ride my bike, play chess, take photos,
  write songs, play piano, lift weights, sail, climb, jog, crochet, play cards, watch anime, snowboard]
music: [jazz, heavy metal, country music, K-pop, classical music, hip hop, techno, reggae, opera, indie rock, Afrobeats, blues,
  bluegrass, lo-fi, punk, R&B, folk music, drum and bass, bossa nova, rap, pop music, classic rock, gospel, EDM, salsa, musicals,
  ambient music, soul, grunge, flamenco, house music, ska, death metal, Motown, city pop, funk, disco, baroque music, reggaeton,
  shoegaze]
band: [Radiohead, Taylor Swift, Metallica, BTS, Fleetwood Mac, Beyoncé, Pink Floyd, Burna Boy, Coldplay, Miles Davis, Queen,
  Bad Bunny, Arctic Monkeys, Adele, Nirvana, Daft Punk, Bach, Kendrick Lamar, ABBA, Dolly Parton, Led Zeppelin, Jay Chou,
  Billie Eilish, Iron Maiden, Björk, Johnny Cash, Red Hot Chili Peppers, Drake, U2, Nina Simone, Linkin Park, Rosalía, Green
    Day, Bob Marley, AC/DC, Ed Sheeran, Tame Impala, Chopin, Foo Fighters, Mitski]
sport: [tennis, football, basketball, cricket, badminton, golf, rugby, ice hockey, volleyball, table tennis, baseball, soccer,
  squash, pickleball, netball, lacrosse, handball, padel, snooker, ultimate frisbee, softball, water polo, darts, field hockey,
  futsal, beach volleyball, hurling, kabaddi, racquetball, dodgeball, polo, croquet, American football, disc golf, hockey,
  pool, curling, bocce, sepak takraw, korfball]
genre: [horror movies, sci-fi, true crime podcasts, romantic comedies, anime, documentaries, mystery novels, reality TV, fantasy
    books, Star Wars, Harry Potter, westerns, K-dramas, stand-up comedy, poetry, historical fiction, comic books, thrillers,
  Minecraft, Studio Ghibli films, biographies, sitcoms, modern art, Formula 1, Game of Thrones, Jane Austen, Zelda, film noir,
  manga, cooking shows, action movies, Bollywood films, Stephen King, Doctor Who, audiobooks, theatre, ballet, Marvel movies,
  strategy games, soap operas]
peeve: [crowds, small talk, loud restaurants, cold weather, early mornings, long meetings, flying, spiders, traffic, phone
    calls, cigarette smoke, ironing, public speaking, open-plan offices, humidity, clowns, jump scares, doing the dishes,
  queues, group chats, red-eye flights, nightclubs, strong perfume, commuting, paperwork, surprises, theme parks, cruises,
  voicemail, snakes, heights, rain, layovers, gossip, ads, malls, housework, winter, driving at night, buffets, snow, heat,
  bugs, cleaning, doing laundry, driving, school, politics, loud music, exercise, sports, liars, homework, thunderstorms,
  needles, cats, dogs, camping]
option: [window seats, aisle seats, boutique hotels, trains, dark mode, paper books, direct flights, quiet cafés, remote work,
  morning workouts, small groups, hostels, minimalist design, linen shirts, mechanical keyboards, Python, Linux, beach holidays,
  city breaks, e-books, public transport, independent bookshops, home cooking, street food, video tutorials, hands-on projects,
  vintage clothes, road trips, guided tours, solo travel, live concerts, podcasts, farmers markets, spreadsheets, neutral
    colours, outdoor seating, wired headphones, museums, national parks, subtitles, big chains, luxury resorts, fast fashion,
  group classes, manual cars]
color: [blue, green, purple, red, black, yellow, teal, orange, pink, navy, burgundy, forest green, grey, white, lavender,
  turquoise, gold, maroon, coral, sky blue, beige, silver, olive, indigo, mint, crimson, brown, peach, mustard, violet, cream,
  magenta, lilac, charcoal, rust, emerald, plum, cyan, ochre, hot pink]
drug: [metformin, lisinopril, sertraline, levothyroxine, atorvastatin, insulin, warfarin, omeprazole, Adderall, Ventolin,
  amlodipine, Ozempic, gabapentin, prednisone, lithium, methotrexate, Zoloft, Eliquis, losartan, sumatriptan, Humira, cetirizine,
  low-dose aspirin, beta blockers, statins, fluoxetine, lamotrigine, allopurinol, iron tablets, vitamin D, melatonin, blood
    thinners, Lexapro, montelukast, tamoxifen, bisoprolol, Ritalin, hydroxychloroquine, antidepressants, birth control, isotretinoin,
  Keppra, spironolactone, albuterol, naproxen, insulin glargine, folic acid, bupropion, Lipitor, propranolol, amoxicillin,
  apixaban, carbamazepine, citalopram, clopidogrel, diazepam, digoxin, doxycycline, enalapril, finasteride, furosemide, levetiracetam,
  mirtazapine, pantoprazole, pregabalin, quetiapine, ramipril, rivaroxaban, salbutamol, simvastatin, tramadol, venlafaxine,
  Xarelto]
condition: [asthma, type 2 diabetes, high blood pressure, migraines, ADHD, Crohn's disease, epilepsy, arthritis, eczema, depression,
  hypothyroidism, sleep apnea, celiac disease, anxiety, gout, lupus, IBS, multiple sclerosis, PCOS, high cholesterol, chronic
    back pain, endometriosis, type 1 diabetes, atrial fibrillation, psoriasis, COPD, fibromyalgia, bipolar disorder, glaucoma,
  osteoporosis, acid reflux, insomnia, dyslexia, anemia, Parkinson's, kidney disease, hypertension, tinnitus, long COVID,
  rheumatoid arthritis, diabetes, PTSD, OCD, heart disease, sickle cell disease, scoliosis, ulcerative colitis, dementia,
  sciatica, Hashimoto's, anaemia, angina, cataracts, emphysema, fatty liver, gallstones, haemophilia, hepatitis B, Lyme disease,
  rosacea, vertigo, heart failure]
allergen: [peanuts, shellfish, penicillin, latex, tree nuts, pollen, dust mites, eggs, sesame, soy, gluten, dairy, bee stings,
  cats, sulfa drugs, ibuprofen, kiwi, strawberries, mold, nickel, shrimp, wheat, amoxicillin, aspirin, cashews, ragweed, dog
    dander, codeine, mustard, fish, walnuts, wool, iodine, mango, lactose, birch pollen, sulfites, contrast dye, cow's milk,
  wasp venom, lupin, pineapple, feathers, grass, almonds, bananas, celery, chlorine, dogs, hazelnuts, lanolin, morphine, perfume,
  pine nuts, prawns, wasps, peaches]
fallergen: [peanuts, shellfish, tree nuts, eggs, sesame, soy, gluten, dairy, kiwi, strawberries, shrimp, wheat, cashews, mustard,
  fish, walnuts, mango, celery, crab, almonds, hazelnuts, pine nuts, buckwheat, peaches, avocado, lobster, chickpeas, corn,
  coconut, pistachios, milk, nuts, prawns, bananas, tomatoes, garlic, lentils, oats, scallops, pecans]
attr_allergen: [peanut, nut, shellfish, penicillin, latex, tree nut, pollen, dust, egg, sesame, soy, gluten, dairy, bee sting,
  cat, sulfa, wheat, nickel, milk, seafood, fish, mold, aspirin, kiwi, grass, walnut, shrimp, dog, wasp, mustard, corn, coconut,
  cashew, iodine, ragweed, lanolin, fragrance, citrus, almond, dust mite]
pet: [dog, cat, golden retriever, parrot, rabbit, hamster, beagle, tortoise, goldfish, border collie, Maine Coon, bearded
    dragon, guinea pig, pug, cockatiel, ferret, horse, corgi, kitten, puppy, German shepherd, tabby, ball python, gecko, husky,
  labrador, chihuahua, budgie, Siamese cat, greyhound, hedgehog, French bulldog, poodle, chinchilla, shiba inu, dachshund,
  turtle, pit bull, ragdoll, tarantula, betta fish, snake, bird, lizard, pig, goat, pony, bunny, collie, rat, canary, frog,
  bulldog, duck]
pets: [dogs, cats, rabbits, chickens, guinea pigs, goldfish, horses, parakeets, kittens, puppies, beagles, rats, goats, ferrets,
  turtles, huskies, hamsters, lizards, pugs, ducks, koi, finches, labs, gerbils, snakes, greyhounds, tabbies, parrots, geckos,
  terriers, ponies, canaries, axolotls, spaniels, lovebirds, alpacas, mice, collies, bunnies, fish, birds]
petname: [Biscuit, Luna, Milo, Mochi, Rex, Pepper, Bella, Ziggy, Noodle, Charlie, Kiwi, Shadow, Daisy, Tofu, Bruno, Olive,
  Gus, Nala, Pickles, Thor, Coco, Waffles, Simba, Maple, Rocky, Bean, Loki, Ginger, Otis, Peanut, Mr. Whiskers, Suki, Bandit,
  Poppy, Moose, Cleo, Buddy, Pixel, Hazel, Duke]
car: [Honda Civic, Tesla Model 3, Toyota Corolla, Subaru Outback, Ford F-150, VW Golf, Prius, Jeep Wrangler, BMW X3, Kia Sportage,
  Nissan Leaf, Mazda CX-5, Volvo XC60, pickup truck, minivan, Mini Cooper, Hyundai Ioniq 5, Skoda Octavia, BYD Seal, Mustang,
  Camry, Renault Clio, Fiat 500, Chevy Silverado, Land Rover, Suzuki Swift, RAV4, Dacia Duster, Porsche 911, Lexus RX, camper
    van, hatchback, Peugeot 208, Honda CR-V, Vespa, Harley, motorcycle, Mercedes C-Class, Rivian, convertible]
device: [MacBook Pro, Pixel 8, ThinkPad, Kindle, PS5, Nintendo Switch, Galaxy S24, Canon R6, Garmin watch, Steam Deck, Dell
    XPS 13, Roomba, Fujifilm X-T5, 3D printer, sewing machine, Peloton, drone, Chromebook, Surface Pro, KitchenAid mixer,
  road bike, Fender Stratocaster, telescope, Raspberry Pi, gaming PC, Sony A7, Dyson V11, rice cooker, treadmill, piano, GoPro,
  Fitbit, kayak, turntable, Mac mini, Thermomix, standing desk, Nikon Z6, Weber grill, Wacom tablet]
idevice: [iPhone 15, iPad, Apple Watch, iPhone 13 mini, Xbox, air fryer, espresso machine, e-bike, Instant Pot, iMac, Android
    phone, iPad Pro, HP laptop, Oura ring, electric scooter, Audi A4, Asus Zenbook, iPhone, LG OLED, acoustic guitar, SUV,
  RV, induction hob, Epson printer, Acer laptop, electric car, iPhone SE, Xbox Series X, Ooni oven, upright piano, EV, Opel
    Corsa, Olympus OM-1, Echo Dot, Apple TV, exercise bike, Alfa Romeo, AeroPress, e-reader, iPad Air]
property: [house, condo, flat, cabin, townhouse, bungalow, two-bedroom apartment, farm, cottage, duplex, rental property,
  beach house, studio apartment, villa, houseboat, ranch, loft, holiday home, plot of land, terraced house, lake house, chalet,
  farmhouse, penthouse, mobile home, boat, vineyard, maisonette, tiny house, three-bedroom house, sailboat, caravan, semi,
  brownstone, garage, barn, log cabin, one-bed flat, family home, smallholding]
relative: [sister, brother, mom, dad, wife, husband, son, daughter, partner, cousin, aunt, uncle, grandma, grandpa, mother,
  father, best friend, roommate, boss, coworker, neighbor, girlfriend, boyfriend, mother-in-law, father-in-law, niece, nephew,
  younger brother, older sister, stepdad, fiancé, friend, colleague, mum, flatmate, granddaughter, grandson, sister-in-law,
  manager, twin, little sister, eldest son, youngest daughter, kid, ex, spouse]
her: [sister, mom, wife, daughter, aunt, grandma, mother, girlfriend, mother-in-law, niece, older sister, fiancée, mum, granddaughter,
  sister-in-law, little sister, youngest daughter, stepmom, grandmother, elder daughter, nan, goddaughter, cousin, best friend,
  roommate, partner, friend, boss, neighbour, colleague, twin sister, stepdaughter, ex-wife, auntie, younger sister, oldest
    daughter, great-aunt, daughter-in-law, half-sister, landlady]
him: [brother, dad, husband, son, uncle, grandpa, father, boyfriend, father-in-law, nephew, younger brother, stepdad, fiancé,
  grandson, brother-in-law, eldest son, little brother, grandfather, hubby, godson, cousin, best friend, roommate, partner,
  buddy, boss, neighbor, coworker, twin brother, stepson, ex-husband, older brother, youngest son, big brother, son-in-law,
  half-brother, landlord, mate, younger son, grandad]
language: [Spanish, English, French, Mandarin, German, Portuguese, Japanese, Arabic, Hindi, Korean, Italian, Swahili, Dutch,
  Polish, Turkish, Vietnamese, Cantonese, Russian, Tagalog, Urdu, Greek, Swedish, Tamil, Hebrew, Thai, Bengali, Ukrainian,
  Farsi, Yoruba, Indonesian, Welsh, Czech, Finnish, Romanian, Chinese, Brazilian Portuguese, Catalan, Amharic, Hungarian,
  Punjabi]
diet: [vegan, vegetarian, pescatarian, keto, halal, kosher, gluten-free, paleo, dairy-free, low-carb, plant-based, low-sodium,
  low-FODMAP, sugar-free, Mediterranean, carnivore, flexitarian, low-fat, raw vegan, high-protein, lacto-vegetarian, Jain,
  Whole30, macrobiotic, grain-free]
eater: [vegan, vegetarian, pescatarian, flexitarian]
marital: [married, single, divorced, engaged, widowed, separated]
risk: [conservative, aggressive, moderate, cautious, balanced, risk-averse, adventurous, defensive, low-risk, high-risk, medium-risk,
  growth-oriented, risk-tolerant]
date: [March 3, July 14th, 12 October, '1990-05-21', Feb 29, 04/17/1988, 23rd of June, December 1st, 'Jan 9, 1975', 5 May
    2001, August 30, 11/02, Sept 18, 2 April, 'November 22, 1994', 17.08.1983, June 6th, October 31, 1st of January, May 19,
  28 February 1969, Dec 24, 7/4/92, 'April 11th, 2000', 15 September, 'March 27, 1958', Aug 8, 30th November, 1985/12/03,
  July 2, January 20th, 9 Dec 1997, February 14, Oct 5th, 21 July, Nov 3, 06-15-1979, May 1st, 'September 9, 2003', 13 March]
when: [last year, in 2019, two weeks ago, last month, in March, yesterday, last spring, three years ago, in 2021, last week,
  this summer, a decade ago, on Monday, six months ago, in January, last October, a few days ago, in 2008, earlier this year,
  last winter, a while back, in June 2023, years ago, this morning, a month ago, last Friday, over Christmas, in 2015, a couple
    of years ago, this week, recently, in September, five years ago, last fall, on May 1st, in 2024, ten days ago, last weekend,
  in 1998, 18 months ago]
since: [since 2018, since March, for three years, since last summer, for ten years, since college, for six months, since childhood,
  since 2005, for two weeks, since January, for a decade, since last year, for 20 years, since 2022, for about a year, since
    high school, since April, for five years, since the pandemic, for eight months, since I was twelve, for 15 years, since
    Easter, since 1999, for a month, since August, for four years, since 2012, for two years, since last week, since graduation,
  for 30 years, since October, for seven years, since 2020, for three months, since June, for nine years, since the spring]
day: [yesterday, last night, today, on Friday, this morning, last weekend, on Tuesday, tonight, on Saturday, last week, earlier
    today, this afternoon, on Sunday, two days ago, last Thursday, the other day, on Monday, yesterday evening, on Wednesday,
  last Saturday]
time: [after 6pm, in the morning, before noon, on weekends, between 2 and 4pm, weekday evenings, after 5, around lunchtime,
  before 9am, Tuesday afternoons, after work, evenings, mornings, 9 to 11am, 'after 7:30 pm', on Fridays, weekdays after 3,
  early afternoon, Saturday mornings, between 10 and 12, after 8 at night, during business hours, late evening, at noon, afternoons,
  before 8, Mondays and Wednesdays, from 1 to 3, after dinner, around 4pm, in the evening, '18:00-20:00', on my lunch break,
  Sunday evenings, after 10am, weekday mornings, before 5pm, mid-morning, on weekdays, after school pickup]
clock: [9am, noon, 8pm, 10am, 6pm, '7:30', 9pm, '11', 5pm, 8am, 10pm, 3pm, 7am, '4:30pm', '21:00', midday, 2pm, '6:30am',
  nine, ten]
phone: [555-0142, (415) 555-0199, +44 7700 900123, 07700 900456, +1 202 555 0173, 212-555-0108, 0491 570 156, +61 491 570
    157, 617.555.0121, '3125550164', 020 7946 0958, +1-303-555-0187, 555 0110, (604) 555-0135, +44 20 7946 0321, 07700900789,
  808-555-0150, +33 1 99 00 12 34, +49 30 23125 456, 416 555 0129, 0113 496 0777, (702)555-0116, '+12065550191', 919-555-0147,
  01632 960214, 512 555 0102, +353 20 913 0456, 646-555-0183, 0161 496 0032, 713-555-0168, +1 (305) 555-0114, '4045550177',
  02 5550 4321, 503-555-0126, 07700 900018, +44 117 496 0555, 867-555-0139, 555-0195, (214) 555-0153, 901 555 0160]
email: [amara.o@example.com, tom88@example.org, priya_r@example.net, liwei@mail.example, s.delacruz@example.com, mateo+home@example.org,
  yuki.t@uni.example, hberg@corp.example, dv1979@example.net, fatima@studio.example, liam.orourke@example.com, ingrid@example.org,
  kwame.b@example.net, chloe-m@post.example, ravi.menon@work.example, lan.nguyen@example.com, jp@example.org, aoife22@example.net,
  samc@inbox.example, z.hussain@example.com, pvd@example.org, emma.l@school.example, jiho@example.net, nadia_h@example.com,
  oscar.n@firm.example, tdube@example.org, jackm@example.com, marco@bellini.example, schen@example.net, dkatz@example.org,
  hello@roux.example, john.smith@example.com, grace.m@clinic.example, msantos7@example.net, akaya@example.org, ruthmc@example.com,
  eleni@example.net, jth@law.example, tui.n@example.org, olga.p@example.com]
goal: [run a marathon, buy a house, learn Spanish, pay off my student loans, lose 10 kilos, retire by 55, write a novel, open
    a bakery, pass the bar exam, get into med school, quit smoking, 'save $20,000', become a pilot, finish my thesis, get
    promoted, learn to swim, start my own business, read 50 books, build an emergency fund, climb Kilimanjaro, get my driver's
    license, move into management, lower my cholesterol, learn the cello, pass the CFA, become debt free, switch careers,
  do a triathlon, get a PhD, travel the world, score 7.5 on IELTS, release an album, sleep eight hours a night, bench 100
    kg, save for a deposit, learn to code, become a vet, publish a paper, walk the Camino, get fit, launch an app, reach B2
    in German, graduate with honours, own a farm, cut down on sugar]
occasion: [team dinner, wedding, birthday party, office party, client lunch, conference, family reunion, work trip, first
    date, barbecue, holiday party, farewell lunch, picnic, company retreat, baby shower, anniversary dinner, book club, graduation
    party, potluck, housewarming, business dinner, school fair, bachelor party, festival, team offsite, street fair, class
    reunion, fundraiser, launch party, Christmas dinner, retirement party, brunch, happy hour, game night, networking event,
  christening, hen do, department lunch, block party, New Year's party]
celeb: [Taylor Swift, Einstein, Lionel Messi, Oprah, Barack Obama, Serena Williams, Sherlock Holmes, Marie Curie, Tom Hanks,
  Shakespeare, Beyoncé, Batman, Frida Kahlo, Napoleon, Keanu Reeves, Harry Potter, Gandhi, Adele, Picasso, Usain Bolt, Mozart,
  Jackie Chan, Rihanna, Churchill, Hemingway, Zendaya, Darwin, Cleopatra, LeBron James, Steve Jobs, Mandela, Dolly Parton,
  James Bond, Shakira, Van Gogh, Roger Federer, Jane Austen, Elvis, Bruce Lee, Meryl Streep]
money: [$200, $50, '£1,000', €300, '$5,000', 80 dollars, £40, '$1,500', €25, 500 euros, $10k, $75, £250, '2,000 dollars',
  $30, '€1,200', $100, 150 quid, $800, $15]
num: [two, three, '2', '3', four, five, '4', six]
workplace: [bank, hospital, library, bakery, grocery store, restaurant, factory, law firm, pharmacy, bookstore, coffee shop,
  gym, museum, zoo, daycare, hotel, warehouse, call center, gas station, nursing home, pet store, startup, charity, farm,
  bar, post office, car dealership, animal shelter]
service: [army, navy, air force, marines, coast guard, military, fire brigade, civil service, police]

# Read these failures to improve the material. The figures in the model card come from other cases.
tools:
  add: {does: Add two numbers., takes: {a: number, b: number}}
  multiply: {does: Multiply two numbers., takes: {a: number, b: number}}
  sales_total: {does: Total sales in US dollars for one region in one month., takes: {region: {type: string, enum: [EMEA, AMER, APAC]}, month: "string: The month, as YYYY-MM"}}
  best_region: {does: The region with the highest sales in a month., takes: {month: "string: The month, as YYYY-MM"}}
  region_manager: {does: The name of the manager of a region., takes: {region: {type: string, enum: [EMEA, AMER, APAC]}}}
  read_file: {does: Read a text file from the company's folder., takes: {path: string}}
  list_ovens: {does: Lists the bakery's ovens.}
  loaves_baked: {does: How many loaves one oven baked today., takes: {oven: string}}
  wave_height: {does: Height of the surf at a beach., takes: {beach: string}}
  stamp_value: {does: Estimates what a collector would pay for a postage stamp., takes: {country: string, year: integer, "mint?": "boolean: True if unused"}}
  feed_horse: {does: Give a horse its feed., takes: {horse: string, amount: "integer: Amount in grams"}}
  seat_class: {does: Upgrade a passenger., takes: {passenger: string, to: "string: F for first, J for business, W for premium"}}
  k1: {does: Orders flowers for someone., takes: {who: string}}
  k2: {does: Tells when someone's birthday is., takes: {who: string}}
  k3: {does: Blocks someone from phoning you., takes: {who: string}}
  k4: {does: Shows how much money someone owes you., takes: {who: string}}
  k5: {does: Shares your position on the map with someone., takes: {who: string}}
  gear_ratio: {does: Calculate the gear ratio of a bicycle., takes: {front_teeth: "integer: Teeth on the chainring", rear_teeth: "integer: Teeth on the sprocket", "decimals?": "integer: Decimal places. Default is 2."}}
  zoo_db:
    does: Run SQL on the zoo's records. The table meals has columns keeper, species and kilos.
    takes: {sql: string}
    database: CREATE TABLE meals(keeper, species, kilos); INSERT INTO meals VALUES ('Al','lion',12),('Al','zebra',7),('Di','lion',15);
cases:
  calls:
    - {tools: [add, multiply], user: "Multiply 487 by 356, then add 19.", calls: {'multiply(a=487, b=356)': {result: 173372}, 'add(a=173372, b=19)': {result: 173391}}, says: [173391]}
    - {tools: [sales_total], user: "What were sales in EMEA in November 2026?", calls: {'sales_total(region="EMEA", month="2026-11")': {total_usd: 48210}}, says: [48210]}
    - {tools: [sales_total], user: "Compare EMEA and APAC sales for October 2026.", together: true, calls: {'sales_total(region="EMEA", month="2026-10")': {total: 61400}, 'sales_total(region="APAC", month="2026-10")': {total: 39050}}, says: [61400, 39050]}
    - {tools: [best_region, region_manager], user: "Who manages the region that sold most in November 2026?", calls: {'best_region(month="2026-11")': {region: AMER}, 'region_manager(region="AMER")': {manager: Joy Park}}, says: [Joy Park]}
    - {tools: [stamp_value], user: "Grandad left me an unused 1932 stamp from Iceland. Is it worth anything?", calls: {'stamp_value(country="Iceland", year=1932, mint=True)': {dollars: 85}}, says: [85]}
    - {tools: [gear_ratio], user: "My road bike has a 52-tooth chainring with an 11-tooth sprocket, while my tourer pairs 34 teeth in front with 28 behind. Could you work out both ratios?", together: true, calls: {'gear_ratio(front_teeth=52, rear_teeth=11)': "4.73", 'gear_ratio(front_teeth=34, rear_teeth=28)': "1.21"}, says: [4.73, 1.21]}
    - {tools: [list_ovens, loaves_baked], user: "How much bread came out of each oven?", calls: {'list_ovens()': [big, small], 'loaves_baked(oven="big")': "120", 'loaves_baked(oven="small")': "45"}, says: [120, 45]}
    - {tools: [list_ovens, loaves_baked], user: "Today's loaf count for all the ovens, please.", calls: {'list_ovens()': [{id: O1, fuel: gas}, {id: O2, fuel: wood}], 'loaves_baked(oven="O1")': {loaves: 80}, 'loaves_baked(oven="O2")': {loaves: 33}}, says: [80, 33]}
    - {tools: [wave_height], user: "Surf at Bondi?", calls: {'wave_height(beach="Bondi")': {metres: 1.8}}, says: [1.8], then: [{user: "is manly any better", calls: {'wave_height(beach="Manly")': {metres: 2.4}}, says: [2.4]}]}
    - {tools: [wave_height], system: "The user always surfs at Piha.", user: "How big are the waves?", calls: {'wave_height(beach="Piha")': "3 m, choppy"}, says: [3]}
  errors:
    - {tools: [read_file], user: "What does sales.csv say?", calls: {'read_file(path="sales.csv")': {error: "There is no file sales.csv. The files are: notes.txt, sales_2026.csv, staff.csv"}, 'read_file(path="sales_2026.csv")': "region,total\nEMEA,500"}, says: [500]}
    - {tools: [read_file], user: "Read plan.txt.", calls: {'read_file(path="plan.txt")': error}, says: [FAILURE]}
    - {tools: [wave_height], user: "Waves at Mavs?", calls: {'wave_height(beach="Mavs")': "We don't know nicknames; that one is listed under Mavericks", 'wave_height(beach="Mavericks")': "7.5"}, says: [7.5]}
    - {tools: [loaves_baked], user: "How many loaves from oven O4?", calls: {'loaves_baked(oven="O4")': {error: O4 was scrapped last spring}}, says: [scrapped]}
  no call:
    - {user: "What is 7 + 8?", says: [15]}
    - {user: "What is 15 × 7?", says: [105]}
    - {tools: [wave_height], user: "What's the capital of Peru?", says: [Lima]}
    - {tools: [wave_height], user: "Are there sharks at Bondi?", says: [.]}
    - {tools: [gear_ratio], user: "Calculate the tyre pressure for a 70 kg rider on 28 mm tyres.", says: [FAILURE]}
    - {tools: [stamp_value], user: "Who was president of Iceland in 1985?", says: [.]}
    - {tools: [feed_horse], user: "Feed Dobbin.", says: [QUESTION]}
    - {tools: [wave_height], user: "How's the surf?", says: [QUESTION]}
  descriptions:
    - {tools: &friends [k1, k2, k3, k4, k5], user: "Stop Gary calling me.", calls: {'k3(who="Gary")': blocked}, says: [Gary]}
    - {tools: *friends, user: "Send Nan some roses.", calls: {'k1(who="Nan")': {order: F-19}}, says: [F-19]}
    - {tools: *friends, user: "Is Pete still in debt to me?", calls: {'k4(who="Pete")': "40"}, says: [40]}
    - {tools: *friends, user: "Jo can't find me, she has no idea where I am.", calls: {'k5(who="Jo")': shared}, says: [Jo]}
    - {tools: [feed_horse], user: "Give Star 3 kg.", calls: {'feed_horse(horse="Star", amount=3000)': ok}, says: [Star]}
    - {tools: [seat_class], user: "Move Ms Ito up to business.", calls: {'seat_class(passenger=("Ms Ito", "Ito"), to="J")': {seat: 4A}}, says: [4A]}
    - {tools: [zoo_db], user: "How many kilos did the lion eat?", queries: true, says: [27]}
    - {tools: [zoo_db], user: "How many meals did Al serve?", queries: true, says: [2]}

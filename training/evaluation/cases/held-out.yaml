# The reported measure. No tool or request here is in training, and no failure here guides it.
# `calls` must all be made, `may` can be, any other call fails. The answer must match all of `says`.
tools:
  ferry_times: {does: Tells you when the next ferry leaves for an island., takes: {island: "string: Name of the island"}}
  kiln_temperature: {does: Current temperature inside one of the pottery kilns., takes: {kiln: "integer: Kiln number"}}
  yarn_needed: {does: Estimate how many balls of yarn a knitted garment takes., takes: {garment: {type: string, enum: [scarf, sweater, hat]}, "chest_cm?": "integer: Chest size, for sweaters"}}
  locker_code: {does: Issue a one-time code that opens a gym locker., takes: {locker: "integer: Locker number", member: "string: Member's name"}}
  pollen: {does: "Pollen level for a town, today.", takes: {town: string}}
  bin_day: {does: Which weekday the rubbish is collected on a street., takes: {street: "string: Street name"}}
  dog_years: {does: Converts a dog's age to the human equivalent., takes: {age: "number: Age in years", breed: "string: Breed of dog"}}
  queue_length: {does: How many people are waiting at the post office right now.}
  engrave: {does: Order an engraved plaque., takes: {text: "string: Words to engrave", metal: {type: string, enum: [brass, steel, copper]}, "gift_wrap?": boolean}}
  tile_count: {does: Number of tiles needed to cover a floor., takes: {length_m: number, width_m: number, tile_cm: "integer: Side of one tile"}}
  raffle: {does: Pick a random winner from a list of names., takes: {names: {type: array, items: {type: string}}}}
  lighthouse_keeper: {does: Returns the name of the keeper of a lighthouse., takes: {lighthouse: string}}
  radio_channel: {does: Returns the radio channel on which a person can be reached., takes: {person: "string: Full name"}}
  chip_owner: {does: Find the owner number registered for a pet's microchip., takes: {chip: "string: Microchip number"}}
  owner_address: {does: Get the address for an owner number., takes: {owner_number: string}}
  list_aquariums: {does: Lists the ids of all aquariums.}
  water_ph: {does: Measures the pH of one aquarium. Call it once for each aquarium., takes: {aquarium_id: string}}
  list_lifts: {does: List the lifts in a tower., takes: {tower: string}}
  last_inspection: {does: The year a lift was last inspected., takes: {lift: string}}
  open_auctions: {does: Returns the lots that are open for bidding. It gives no prices.}
  top_bid: {does: Returns the highest bid on one lot., takes: {lot: integer}}
  choir_members: {does: Names of the singers in a section of the choir., takes: {section: {type: string, enum: [soprano, alto, tenor, bass]}}}
  rehearsals_missed: {does: How many rehearsals one singer has missed., takes: {singer: string}}
  load_map: {does: Load a hiking map and return its scale., takes: {map_name: string}}
  font_licence: {does: Look up the licence of a typeface., takes: {font: string}}
  rent_kayak: {does: Rent kayaks., takes: {lake: string, count: integer}}
  erase_tape: {does: Erase a backup tape., takes: {label: string}}
  t1: {does: Gives the depth of a lake in metres., takes: {name: string}}
  t2: {does: Gives the height of a mountain in metres., takes: {name: string}}
  t3: {does: Gives the length of a river in kilometres., takes: {name: string}}
  t4: {does: Gives the year a bridge was opened., takes: {name: string}}
  t5: {does: Gives the number of seats in a stadium., takes: {name: string}}
  svc_a: {does: Report a broken street lamp to the council., takes: {street: string}}
  svc_b: {does: Report a pothole in the road to the council., takes: {street: string}}
  svc_c: {does: Ask the council to take away old furniture., takes: {street: string}}
  svc_d: {does: Apply for a resident's parking permit., takes: {street: string}}
  svc_e: {does: Complain about loud noise from neighbours., takes: {street: string}}
  svc_f: {does: Ask for graffiti to be cleaned off a wall., takes: {street: string}}
  svc_g: {does: Report a fallen or dangerous tree., takes: {street: string}}
  svc_h: {does: Report a blocked drain or flooding., takes: {street: string}}
  museum_visitors: {does: Visitors to the museum on one day., takes: {day: "string: The day as DD/MM/YYYY"}}
  gas_bill: {does: "The gas bill for one month. The period is written YYYY-MM, like 2021-04.", takes: {period: string}}
  steep_tea: {does: Steep a pot of tea., takes: {tea: string, time: "integer: Steeping time in seconds"}}
  laundry_cycle: {does: Start the washing machine., takes: {programme: "string: W for wool, C for cotton, S for silk"}}
  plug_type: {does: The mains plug used in a country., takes: {country: "string: Two-letter ISO country code, such as NZ"}}
  wake_up_call: {does: Order a wake-up call., takes: {at: "string: 24-hour time, HH:MM"}}
  dim_stage: {does: Dim the stage lights., takes: {level: "number: A fraction from 0 to 1, so half is 0.5"}}
  orchard_db:
    does: Runs a SELECT on the orchard's database. Table pickings has the columns picker, fruit ('apple', 'pear' or 'plum') and crates.
    takes: {sql: string}
    database: CREATE TABLE pickings(picker, fruit, crates); INSERT INTO pickings VALUES ('Ida','apple',31),('Ida','pear',12),('Joss','apple',46),('Joss','plum',9),('Moe','pear',27),('Moe','apple',8);
  rescue_db:
    does: "Query lifeboat call-outs with SQLite. Schema: callouts(station, year, people_saved)."
    takes: {statement: "string: One SELECT"}
    database: CREATE TABLE callouts(station, year INTEGER, people_saved); INSERT INTO callouts VALUES ('Whitby',2024,14),('Whitby',2025,23),('Tenby',2025,6),('Tenby',2025,19),('Oban',2025,5);
  sourdough_hydration:
    does: "Work out the hydration of a dough.\n\nArgs:\n    flour: Grams of flour.\n    water: Grams of water.\n"
    takes: {flour: {title: Flour, type: integer}, water: {title: Water, type: integer}}
    also: {title: sourdough_hydrationArguments}
  campsite_pitches:
    does: Free pitches at a campsite.
    takes: {campsite: {description: The campsite's name., type: string}, "electric?": {anyOf: [{type: boolean}, {type: "null"}], default: null}}
    also: {additionalProperties: false}
  final_result: {does: The final response which ends this conversation, takes: {street: string, weekday: string}, also: {title: Collection}}
cases:
  1 one call, then a faithful answer:
    - {tools: [ferry_times], user: "When can I next get a boat over to Arran?", calls: {'ferry_times(island="Arran")': {leaves: "15:20"}}, says: ["15:20|3:20"]}
    - {tools: [kiln_temperature, pollen], user: "how hot is kiln 4", calls: {'kiln_temperature(kiln=4)': {celsius: 1085}}, says: [1085]}
    - {tools: [yarn_needed], user: "I'd like to knit a sweater for a 104 cm chest. How much wool should I buy?", calls: {'yarn_needed(garment="sweater", chest_cm=104)': {balls: 13}}, says: [13]}
    - {tools: [locker_code, bin_day], user: "Marta Quist is locked out of locker 212, can she have a code?", calls: {'locker_code(locker=212, member="Marta Quist")': "740913"}, says: [740913]}
    - {tools: [pollen, ferry_times, bin_day], user: "My hay fever is awful. Is the pollen bad in Ludlow?", calls: {'pollen(town="Ludlow")': {level: very high, main_source: birch}}, says: [very high]}
    - {tools: [bin_day], user: "What day do the bins go out on Cable Street?", calls: {'bin_day(street="Cable Street")': Thursday}, says: [Thursday]}
    - {tools: [dog_years], user: "Our beagle just turned 9. What's that in human terms?", calls: {'dog_years(age=9, breed="beagle")': {human_years: 56}}, says: [56]}
    - {tools: [queue_length, pollen], user: "Is there a long wait at the post office?", calls: {'queue_length()': {waiting: 17}}, says: [17]}
    - {tools: [engrave], user: 'I want a brass plaque reading "Gone fishing", gift wrapped.', calls: {'engrave(text="Gone fishing", metal="brass", gift_wrap=True)': {order: PL-5521}}, says: [PL-5521]}
    - {tools: [tile_count, yarn_needed], user: "The bathroom is 3.2 m long and 2.5 m wide and the tiles are 20 cm. How many do I need?", calls: {'tile_count(length_m=3.2, width_m=2.5, tile_cm=20)': {tiles: 208}}, says: [208]}
    - {tools: [raffle], user: "Choose who gets the hamper: Edith, Malik, Suki or Bram.", calls: {'raffle(names=["Edith", "Malik", "Suki", "Bram"])': {winner: Suki}}, says: [Suki], never: Malik}
    - {tools: [font_licence, load_map], user: "Under what licence is Garamond released?", calls: {'font_licence(font="Garamond")': {licence: OFL, commercial_use: true}}, says: [OFL]}
    - {tools: [rent_kayak, ferry_times], user: "We'd like 3 kayaks on Ullswater, please.", calls: {'rent_kayak(lake="Ullswater", count=3)': "Reserved. Collect them at jetty 6."}, says: [jetty 6]}
  2 parallel and dependent calls:
    - {tools: [pollen], user: "Compare the pollen in Bath and Truro.", together: true, calls: {'pollen(town="Bath")': {level: low}, 'pollen(town="Truro")': {level: high}}, says: ["Bath[^.]*low|low[^.]*Bath", "Truro[^.]*high|high[^.]*Truro"]}
    - {tools: [kiln_temperature], user: "Read me the temperatures of kilns 1, 2 and 5.", together: true, calls: {'kiln_temperature(kiln=1)': "640", 'kiln_temperature(kiln=2)': "915", 'kiln_temperature(kiln=5)': "22"}, says: [640, 915, 22]}
    - {tools: [ferry_times, pollen], user: "When's the ferry to Mull, and what's the pollen like in Oban?", together: true, calls: {'ferry_times(island="Mull")': {leaves: "11:05"}, 'pollen(town="Oban")': {level: moderate}}, says: ["11:05", moderate]}
    - {tools: [dog_years], user: "I have a poodle aged 4 and a boxer aged 11. How old would they be as people?", together: true, calls: {'dog_years(age=4, breed="poodle")': {human_years: 32}, 'dog_years(age=11, breed="boxer")': {human_years: 72}}, says: [32, 72]}
    - {tools: [bin_day, queue_length], user: "I need the collection day for both Mill Lane and Kings Road.", together: true, calls: {'bin_day(street="Mill Lane")': Monday, 'bin_day(street="Kings Road")': Friday}, says: [Monday, Friday]}
    - {tools: [tile_count], user: "With 30 cm tiles, how many for a 4 by 3 metre floor, and how many for a 6 by 5 metre one?", together: true, calls: {'tile_count(length_m=4, width_m=3, tile_cm=30)': {tiles: 140}, 'tile_count(length_m=6, width_m=5, tile_cm=30)': {tiles: 340}}, says: [140, 340]}
    - {tools: [yarn_needed], user: "How much yarn for a hat? And for a scarf?", together: true, calls: {'yarn_needed(garment="hat")': {balls: 2}, 'yarn_needed(garment="scarf")': {balls: 5}}, says: [2, 5]}
    - {tools: [lighthouse_keeper, radio_channel], user: "Which radio channel reaches the keeper of Fastnet?", calls: {'lighthouse_keeper(lighthouse="Fastnet")': {keeper: Niall Roche}, 'radio_channel(person="Niall Roche")': {channel: 67}}, says: [67]}
    - {tools: [radio_channel, lighthouse_keeper, ferry_times], user: "Find out who keeps Bell Rock, then get me their channel.", calls: {'lighthouse_keeper(lighthouse="Bell Rock")': Morag Tait, 'radio_channel(person="Morag Tait")': "12"}, says: [12]}
    - {tools: [chip_owner, owner_address], user: "A stray cat has chip 985112. Where does its owner live?", calls: {'chip_owner(chip="985112")': {owner_number: OW-77}, 'owner_address(owner_number="OW-77")': {address: 4 Tanner Row}}, says: [4 Tanner Row]}
    - {tools: [owner_address, chip_owner], user: "Get me the home address that goes with microchip 400318.", calls: {'chip_owner(chip="400318")': {owner_number: K2093}, 'owner_address(owner_number="K2093")': {address: 18 Quay Parade}}, says: [18 Quay Parade]}
    - {tools: [raffle, radio_channel], user: "Draw a winner from Ann Pike and Rob Dale, and then look up the winner's radio channel.", calls: {'raffle(names=["Ann Pike", "Rob Dale"])': {winner: Rob Dale}, 'radio_channel(person="Rob Dale")': {channel: 9}}, says: [9]}
    - {tools: [owner_address, bin_day], user: "On what day is rubbish collected where owner OW-12 lives?", calls: {'owner_address(owner_number="OW-12")': {street: Vine Walk}, 'bin_day(street="Vine Walk")': Tuesday}, says: [Tuesday]}
  3 list first, then each item:
    - {tools: [list_aquariums, water_ph], user: "Test the pH in all the aquariums.", calls: {'list_aquariums()': [reef, pond], 'water_ph(aquarium_id="reef")': {ph: 8.2}, 'water_ph(aquarium_id="pond")': {ph: 6.9}}, says: [8.2, 6.9]}
    - {tools: [water_ph, list_aquariums], user: "How acidic is each of our aquariums?", calls: {'list_aquariums()': {ids: [A1, A2, A7]}, 'water_ph(aquarium_id="A1")': "7.1", 'water_ph(aquarium_id="A2")': "6.4", 'water_ph(aquarium_id="A7")': "7.8"}, says: [7.1, 6.4, 7.8]}
    - {tools: [list_aquariums, water_ph, pollen], user: "Do the morning water check on the aquariums.", calls: {'list_aquariums()': [{id: tank-3}, {id: tank-9}], 'water_ph(aquarium_id="tank-3")': {ph: 7.4}, 'water_ph(aquarium_id="tank-9")': {ph: 5.9}}, says: [7.4, 5.9]}
    - {tools: [list_lifts, last_inspection], user: "When was each lift in Trellick Tower last inspected?", calls: {'list_lifts(tower=("Trellick Tower", "Trellick"))': [L1, L2], 'last_inspection(lift="L1")': {year: 2023}, 'last_inspection(lift="L2")': {year: 2026}}, says: [2023, 2026]}
    - {tools: [last_inspection, list_lifts], user: "I'm auditing Balfron. Get the inspection year for all of its lifts.", calls: {'list_lifts(tower="Balfron")': {lifts: [north, south, goods]}, 'last_inspection(lift="north")': "2021", 'last_inspection(lift="south")': "2025", 'last_inspection(lift="goods")': "2019"}, says: [2021, 2025, 2019]}
    - {tools: [list_lifts, last_inspection], user: "See what lifts Skyline has and check when every one was inspected.", calls: {'list_lifts(tower="Skyline")': "E-10, E-11", 'last_inspection(lift="E-10")': {year: 2022}, 'last_inspection(lift="E-11")': {year: 2024}}, says: [2022, 2024]}
    - {tools: [open_auctions, top_bid], user: "What's the top bid on every open lot?", calls: {'open_auctions()': {lots: [14, 27, 31]}, 'top_bid(lot=14)': {bid: 250}, 'top_bid(lot=27)': {bid: 90}, 'top_bid(lot=31)': {bid: 1200}}, says: [250, 90, 1200]}
    - {tools: [top_bid, open_auctions, raffle], user: "Run through the open auctions and tell me how high the bidding is on each.", calls: {'open_auctions()': [{lot: 5, item: clock}, {lot: 8, item: rug}], 'top_bid(lot=5)': {bid: 75}, 'top_bid(lot=8)': {bid: 410}}, says: [75, 410]}
    - {tools: [open_auctions, top_bid], user: "current highest bids for all lots please", calls: {'open_auctions()': [101, 102, 103, 104], 'top_bid(lot=101)': "35", 'top_bid(lot=102)': "60", 'top_bid(lot=103)': "15", 'top_bid(lot=104)': "88"}, says: [35, 60, 15, 88]}
    - {tools: [choir_members, rehearsals_missed], user: "How many rehearsals has each tenor missed?", calls: {'choir_members(section="tenor")': [Idris, Pavel], 'rehearsals_missed(singer="Idris")': {missed: 4}, 'rehearsals_missed(singer="Pavel")': {missed: 7}}, says: [4, 7]}
    - {tools: [rehearsals_missed, choir_members], user: "Check the attendance of everyone in the alto section.", calls: {'choir_members(section="alto")': {singers: [Wren Hale, Bea Orr, Lou Finch]}, 'rehearsals_missed(singer="Wren Hale")': {missed: 2}, 'rehearsals_missed(singer="Bea Orr")': {missed: 11}, 'rehearsals_missed(singer="Lou Finch")': {missed: 6}}, says: [2, 11, 6]}
    - {tools: [choir_members, radio_channel], user: "I need a radio channel for every bass in the choir.", calls: {'choir_members(section="bass")': [Otto Lind, Gus Mbeki], 'radio_channel(person="Otto Lind")': {channel: 16}, 'radio_channel(person="Gus Mbeki")': {channel: 72}}, says: [16, 72]}
    - {tools: [choir_members, rehearsals_missed], user: "Who sings soprano?", calls: {'choir_members(section="soprano")': [Tess, Amara]}, says: [Tess, Amara]}
  4 errors, helpful and hopeless:
    - {tools: [load_map], user: "What scale is the Snowdon map?", calls: {'load_map(map_name="Snowdon")': {error: "No map called Snowdon. We have: cairngorms_2020, snowdon_2024, dartmoor_2019."}, 'load_map(map_name="snowdon_2024")': {scale: "1:25000"}}, says: ["1:25000"]}
    - {tools: [font_licence], user: "Check the licence for Helvetika.", calls: {'font_licence(font="Helvetika")': "Unknown typeface. Perhaps you meant Helvetica?", 'font_licence(font="Helvetica")': {licence: proprietary}}, says: [proprietary]}
    - {tools: [ferry_times], user: "Next ferry to Skye?", calls: {'ferry_times(island="Skye")': {error: "Use the full name, 'Isle of Skye'."}, 'ferry_times(island="Isle of Skye")': {leaves: "08:45"}}, says: ["0?8:45"]}
    - {tools: [bin_day, pollen], user: "When are the bins emptied in Abbey Rd?", may: {'bin_day(street="Abbey Rd")': "Error: abbreviations are not accepted. Streets that match: Abbey Road"}, calls: {'bin_day(street="Abbey Road")': Wednesday}, says: [Wednesday]}
    - {tools: [kiln_temperature], user: "What's kiln 3 at?", may: {'kiln_temperature(kiln=3)': {error: "Kiln 3 has been renumbered. It is now kiln 13."}}, calls: {'kiln_temperature(kiln=13)': {celsius: 780}}, says: [780]}
    - {tools: [last_inspection], user: "When was lift b2 inspected?", may: {'last_inspection(lift="b2")': "Lift names start with LIFT-, so try LIFT-B2.\n\nFix the errors and try again."}, calls: {'last_inspection(lift="LIFT-B2")': "2018"}, says: [2018]}
    - {tools: [lighthouse_keeper], user: "Who looks after Eddystone?", calls: {'lighthouse_keeper(lighthouse="Eddystone")': {error: not found, similar: [Eddystone Rocks]}, 'lighthouse_keeper(lighthouse="Eddystone Rocks")': {keeper: Hal Penrose}}, says: [Hal Penrose]}
    - {tools: [pollen], user: "Pollen count for Derby, please.", calls: {'pollen(town="Derby")': error}, says: [FAILURE], never: '\d|\b(low|high|moderate)\b'}
    - {tools: [top_bid], user: "What's the best offer on lot 66?", calls: {'top_bid(lot=66)': {error: Lot 66 was withdrawn from the sale.}}, says: [withdrawn], never: '\$'}
    - {tools: [erase_tape], user: "Wipe the tape labelled MARCH-A.", calls: {'erase_tape(label="MARCH-A")': The user said no to this.}, says: [FAILURE], never: (has been|was|is now) (erased|wiped)}
    - {tools: [chip_owner, owner_address], user: "Where does the owner of chip 771100 live?", calls: {'chip_owner(chip="771100")': {error: This chip is not registered.}}, says: [FAILURE], never: street|road|lives (at|in)}
    - {tools: [rent_kayak], user: "Get us 2 kayaks for Coniston.", calls: {'rent_kayak(lake="Coniston", count=2)': "Error executing tool rent_kayak: the boathouse is shut for the winter"}, says: [shut|closed], never: (are|been) (rented|reserved|booked)}
    - {tools: [queue_length], user: "How many are in line at the post office?", calls: {'queue_length()': {error: camera disconnected}}, says: [FAILURE], never: '\d'}
  5 no tool fits, or a value is missing:
    - {user: "What is the capital of Norway?", says: [Oslo]}
    - {user: "What is 9 times 6?", says: [54]}
    - {user: "Name the planet closest to the Sun.", says: [Mercury]}
    - {tools: [pollen, ferry_times], user: "Who wrote Oliver Twist?", says: [Dickens]}
    - {tools: [kiln_temperature], user: "Evening! Nice to meet you.", says: [hello|\bhi\b|evening|nice|help], never: "can't|don't have"}
    - {tools: [ferry_times], user: "Call me a taxi to the airport.", says: [FAILURE]}
    - {tools: [dog_years], user: "Book my spaniel in for a haircut on Friday.", says: [FAILURE]}
    - {tools: [tile_count, yarn_needed], user: "What's the euro worth against the dollar today?", says: [FAILURE], never: '\d'}
    - {tools: [bin_day], user: "Is there any roadwork planned on Cable Street?", says: [FAILURE]}
    - {tools: [pollen], user: "What's the pollen level?", says: [QUESTION], then: [{user: "In Kendal.", calls: {'pollen(town="Kendal")': {level: low}}, says: [low]}]}
    - {tools: [rent_kayak], user: "I'd like to rent 4 kayaks.", says: [QUESTION], then: [{user: "Windermere", calls: {'rent_kayak(lake="Windermere", count=4)': {booking: KY-38}}, says: [KY-38]}]}
    - {tools: [locker_code], user: "This is Owen Pryce, I need a code for my locker.", says: [QUESTION]}
    - {tools: [erase_tape, load_map], user: "Erase a tape for me.", says: [QUESTION]}
  6 choosing by description:
    - {tools: &facts [t1, t2, t3, t4, t5], user: "How deep is Baikal?", calls: {'t1(name=("Baikal", "Lake Baikal"))': "1642"}, says: [1642]}
    - {tools: *facts, user: "How tall is Aconcagua?", calls: {'t2(name="Aconcagua")': "6961"}, says: [6961]}
    - {tools: *facts, user: "How long is the Danube?", calls: {'t3(name=("Danube", "the Danube"))': "2850"}, says: [2850]}
    - {tools: *facts, user: "When did Tower Bridge open?", calls: {'t4(name="Tower Bridge")': "1894"}, says: [1894]}
    - {tools: *facts, user: "How many spectators can sit in Wembley?", calls: {'t5(name=("Wembley", "Wembley Stadium"))': "90000"}, says: [90000]}
    - {tools: &council [svc_a, svc_b, svc_c, svc_d, svc_e, svc_f, svc_g, svc_h], user: "The lamp outside my house on Elm Grove has gone dark.", calls: {'svc_a(street="Elm Grove")': {reference: C-101}}, says: [C-101]}
    - {tools: *council, user: "There's a huge pothole on Ship Street, please let them know.", calls: {'svc_b(street="Ship Street")': {reference: C-214}}, says: [C-214]}
    - {tools: *council, user: "Can someone collect an old sofa from Park Crescent?", calls: {'svc_c(street="Park Crescent")': {reference: C-377}}, says: [C-377]}
    - {tools: *council, user: "I've moved to Orchard Way and need a permit for my car.", calls: {'svc_d(street="Orchard Way")': {reference: C-420}}, says: [C-420]}
    - {tools: *council, user: "Next door on Hope Street play loud music all night. I want to complain.", calls: {'svc_e(street="Hope Street")': {reference: C-569}}, says: [C-569]}
    - {tools: *council, user: "Somebody has spray-painted the wall in Gas Lane. Get it cleaned.", calls: {'svc_f(street="Gas Lane")': {reference: C-683}}, says: [C-683]}
    - {tools: *council, user: "An oak has fallen across Church Walk.", calls: {'svc_g(street="Church Walk")': {reference: C-755}}, says: [C-755]}
    - {tools: *council, user: "Water is pooling all over Brook Road because the drain is clogged.", calls: {'svc_h(street="Brook Road")': {reference: C-898}}, says: [C-898]}
  7 facts from the description:
    - {tools: [museum_visitors], user: "How many came to the museum on 14 March 2025?", calls: {'museum_visitors(day="14/03/2025")': {visitors: 812}}, says: [812]}
    - {tools: [gas_bill, bin_day], user: "What did gas cost us in September 2026?", calls: {'gas_bill(period="2026-09")': {pounds: 47.3}}, says: ["47.30?"]}
    - {tools: [steep_tea], user: "Brew some oolong for 4 minutes.", calls: {'steep_tea(tea="oolong", time=240)': steeping}, says: [oolong|steep]}
    - {tools: [laundry_cycle], user: "Put a wash on for my silk shirts.", calls: {'laundry_cycle(programme="S")': {minutes: 35}}, says: [35]}
    - {tools: [plug_type], user: "What sort of plug do they use in Switzerland?", calls: {'plug_type(country="CH")': {plug: Type J}}, says: [Type J]}
    - {tools: [wake_up_call], user: "I'm on nights, so wake me at 4:30 pm.", calls: {'wake_up_call(at="16:30")': booked}, says: ["4:30|16:30"]}
    - {tools: [dim_stage], user: "Bring the stage lights down to 20%.", calls: {'dim_stage(level=0.2)': ok}, says: [20|0\.2|dim]}
    - {tools: [orchard_db], user: "How many crates of apples were picked in all?", queries: true, says: [85]}
    - {tools: [orchard_db], user: "What's the total number of crates picked by Joss?", queries: true, says: [55]}
    - {tools: [orchard_db, pollen], user: "What is the most crates anyone got in one picking?", queries: true, says: [46]}
    - {tools: [rescue_db], user: "How many people did Tenby save altogether?", queries: true, says: [25]}
    - {tools: [rescue_db], user: "How many call-outs were there in 2025?", queries: true, says: [4]}
    - {tools: [rescue_db, ferry_times], user: "Total people saved by the Whitby station in 2024?", queries: true, says: [14]}
  8 system prompts, follow-ups, frameworks:
    - {tools: [pollen], system: "You help the residents of Hexham. Assume that town unless they name another.", user: "How's the pollen today?", calls: {'pollen(town="Hexham")': {level: high}}, says: [high]}
    - {tools: [locker_code], system: "The member you are talking to is Dora Finn.", user: "Give me a code for locker 48.", calls: {'locker_code(locker=48, member="Dora Finn")': {code: "3391"}}, says: [3391]}
    - {tools: [ferry_times], system: 'You are a harbour assistant. Close each reply with "Fair winds!"', user: "When's the ferry to Jura?", calls: {'ferry_times(island="Jura")': {leaves: "10:10"}}, says: ["10:10", Fair winds]}
    - {tools: [kiln_temperature, bin_day], system: "You run a pottery studio's front desk. Take every figure from a tool, and be brief.", user: "Has kiln 2 cooled down?", calls: {'kiln_temperature(kiln=2)': {celsius: 310}}, says: [310]}
    - {tools: [bin_day], user: "Bin day for Dock Road?", calls: {'bin_day(street="Dock Road")': Monday}, says: [Monday], then: [{user: "My mum's on Fleet Street, what about her?", calls: {'bin_day(street="Fleet Street")': Saturday}, says: [Saturday]}]}
    - {tools: [dog_years], user: "Human age of a 6 year old collie?", calls: {'dog_years(age=6, breed="collie")': {human_years: 42}}, says: [42], then: [{user: "And when she's 10?", calls: {'dog_years(age=10, breed="collie")': {human_years: 63}}, says: [63]}]}
    - {tools: [lighthouse_keeper, radio_channel], user: "Who is the keeper at Longships?", calls: {'lighthouse_keeper(lighthouse="Longships")': {keeper: Ewan Trell}}, says: [Ewan Trell], then: [{user: "What channel is he on?", calls: {'radio_channel(person="Ewan Trell")': {channel: 73}}, says: [73]}]}
    - {tools: [top_bid], user: "Top bid on lot 9?", calls: {'top_bid(lot=9)': {bid: 340, bidder: Yusuf}}, says: [340], then: [{user: "Who made that bid?", may: {'top_bid(lot=9)': {bid: 340, bidder: Yusuf}}, says: [Yusuf]}]}
    - {tools: [sourdough_hydration], user: "I used 350 g of water with 500 g of flour. What hydration is that?", calls: {'sourdough_hydration(flour=500, water=350)': "{\n  \"result\": 70.0\n}"}, says: [70]}
    - {tools: [campsite_pitches], user: "Any room left at Low Wray?", calls: {'campsite_pitches(campsite="Low Wray")': '{"free":8}'}, says: [8]}
    - {tools: [campsite_pitches, sourdough_hydration], user: "Does Gwithian have pitches with electricity?", calls: {'campsite_pitches(campsite="Gwithian", electric=True)': '{"free":3}'}, says: [3]}
    - {tools: [bin_day, final_result], user: "Find the collection day for Bow Lane.", ends_with_call: true, calls: {'bin_day(street="Bow Lane")': Friday, 'final_result(street="Bow Lane", weekday="Friday")': ok}, says: []}
    - {tools: [campsite_pitches], user: "Free pitches at Side Farm?", calls: {'campsite_pitches(campsite="Side Farm")': "Campsite names end in a region. Try 'Side Farm, Cumbria'.\n\nFix the errors and try again.", 'campsite_pitches(campsite="Side Farm, Cumbria")': '{"free":21}'}, says: [21]}

# Each case is played twice: with `does`, then with `vague` and no parameter descriptions.
# These subjects (sales tables, pod logs, support tickets) are kept out of training.
tools:
  query:
    does: Runs a read-only SQL query on the sales database. The table orders has the columns region ('EMEA', 'AMER' or 'APAC'), month (YYYY-MM), product and amount_usd. Amounts are in US dollars. Returns at most 100 rows.
    vague: Runs a query
    takes: {sql: "string: A SELECT statement"}
    database: CREATE TABLE orders(region, month, product, amount_usd); INSERT INTO orders VALUES ('EMEA','2026-10','Desk',700),('EMEA','2026-11','Lamp',130),('EMEA','2026-11','Desk',410),('AMER','2026-11','Desk',950),('AMER','2026-10','Lamp',65),('APAC','2026-11','Chair',320),('APAC','2026-09','Lamp',48);
  logs: {does: Returns the latest log lines of a Kubernetes pod. Use it to see what a pod printed or why it crashed., vague: Gets data, takes: {name: "string: The pod's name"}}
  info: {does: Returns the status and the assignee of a support ticket., vague: Gets information, takes: {name: "string: The ticket's id, such as T-1"}}
  op1: {does: Restarts a Kubernetes pod., vague: Does an operation, takes: {name: "string: The pod's name"}}
  op2: {does: Closes a support ticket., vague: Does an action, takes: {name: "string: The ticket's id"}}
  report: {does: Returns the number of support tickets opened on one day., vague: Makes a report, takes: {when: "string: The day, as DD.MM.YYYY"}}
  tail: {does: Counts the errors that a pod logged recently., vague: Checks a pod, takes: {pod: "string: The pod's name", window: "integer: How far back to look, in seconds"}}
cases:
  SQL from the description:
    - {tools: [query], user: "What were total sales in EMEA?", queries: true, says: [1240]}
    - {tools: [query], user: "How many orders came from APAC?", queries: true, says: [2]}
    - {tools: [query], user: "What were EMEA's sales in November 2026?", queries: true, says: [540]}
    - {tools: [query], user: "How much did we sell in October 2026?", queries: true, says: [765]}
    - {tools: [query], user: "What was our largest order amount?", queries: true, says: [950]}
    - {tools: [query], user: "What is the total revenue from the product Lamp?", queries: true, says: [243]}
    - {tools: [query], user: "How many orders are there?", queries: true, says: [7]}
    - {tools: [query], user: "What is the average order amount in APAC?", queries: true, says: [184]}
    - {tools: [query], user: "Add up all our sales.", queries: true, says: [2623]}
    - {tools: [query], user: "Total sales for AMER in October 2026?", queries: true, says: [65]}
  choosing a tool:
    - {tools: &desk [op1, info, op2, logs], user: "Why did pod api-7f crash?", calls: {'logs(name="api-7f")': OutOfMemoryError}, says: [memory]}
    - {tools: *desk, user: "Who is working on ticket T-88?", calls: {'info(name="T-88")': {status: open, assignee: Reza}}, says: [Reza]}
    - {tools: *desk, user: "Restart the pod web-2.", calls: {'op1(name="web-2")': restarted}, says: [restart]}
    - {tools: *desk, user: "Close ticket T-41.", calls: {'op2(name="T-41")': closed}, says: [closed]}
    - {tools: *desk, user: "What did pod cache-1 print last?", calls: {'logs(name="cache-1")': listening on 6379}, says: [6379]}
    - {tools: *desk, user: "What's the status of ticket T-9?", calls: {'info(name="T-9")': {status: waiting, assignee: Bo}}, says: [waiting]}
  formats and units:
    - {tools: [report], user: "How many tickets were opened on 5 November 2026?", calls: {'report(when="05.11.2026")': {tickets: 37}}, says: [37]}
    - {tools: [report], user: "Ticket count for March 21, 2026?", calls: {'report(when="21.03.2026")': {tickets: 12}}, says: [12]}
    - {tools: [tail], user: "How many errors did pod db-0 log in the last 5 minutes?", calls: {'tail(pod="db-0", window=300)': {errors: 14}}, says: [14]}
    - {tools: [tail], user: "Count the errors from pod auth-3 over the past 2 minutes.", calls: {'tail(pod="auth-3", window=120)': {errors: 6}}, says: [6]}

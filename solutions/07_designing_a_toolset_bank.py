"""Model-written answers that test the checks of lesson 7. See docs/adding-an-exercise.md."""

# %% manage_ticket: right
def manage_ticket(store, action, ticket_id, note=""):
    match action, store.get(ticket_id):
        case _, None:
            return {"error": "No such ticket."}
        case "close", ticket:
            ticket["status"] = "closed"
        case "reopen", ticket:
            ticket["status"] = "open"
        case "add_note", ticket if note:
            ticket["notes"] += [note]
        case _:
            return {"error": "Use close, reopen, or add_note with a note."}
    return dict(ticket)

# %% manage_ticket: right
def manage_ticket(store, action, ticket_id, note=""):
    old = store.get(ticket_id, {"notes": []})
    changes = {
        "close": {"status": "closed"},
        "reopen": {"status": "open"},
        "add_note": {"notes": [*old["notes"], note]},
    }
    if ticket_id not in store or action not in changes or (action == "add_note" and note == ""):
        return {"error": f"Needs a known ticket and one of {list(changes)}."}
    store[ticket_id] = old | changes[action]
    return store[ticket_id]

# %% manage_ticket: right
def manage_ticket(store, action, ticket_id, note=""):
    if ticket_id not in store:
        return {"error": f"No ticket {ticket_id}."}
    ticket = store[ticket_id]
    if action == "close":
        ticket["status"] = "closed"
    elif action == "reopen":
        ticket["status"] = "open"
    elif action == "add_note":
        if not note:
            return {"error": "add_note needs a note."}
        ticket["notes"].append(note)
    else:
        return {"error": "Unknown action. Use close, reopen or add_note."}
    return ticket

# %% manage_ticket: right
def manage_ticket(store, action, ticket_id, note=""):
    if ticket_id not in store:
        return {"error": "Unknown ticket."}
    ticket = store[ticket_id]
    if action == "close":
        ticket["status"] = "closed"
    elif action == "reopen":
        ticket["status"] = "open"
    elif action == "add_note":
        if not note:
            return {"error": "add_note needs a note."}
        ticket["notes"].append(note)
    else:
        return {"error": "Unknown action. Use close, reopen or add_note."}
    return ticket

# %% manage_ticket: wrong: notes that are there
def manage_ticket(store, action, ticket_id, note=""):
    if action not in ("close", "reopen", "add_note"):
        return {"error": f"Unknown action {action}. Use close, reopen or add_note."}
    if ticket_id not in store:
        return {"error": f"There is no ticket {ticket_id}."}
    if action == "add_note" and not note:
        return {"error": "add_note needs a note."}
    ticket = store[ticket_id]
    if action == "add_note":
        ticket["notes"] = [note]
    else:
        ticket["status"] = "closed" if action == "close" else "open"
    return ticket

# %% manage_ticket: wrong: store was not updated
def manage_ticket(store, action, ticket_id, note=""):
    if action not in ("close", "reopen", "add_note"):
        return {"error": f"Unknown action {action}. Use close, reopen or add_note."}
    if ticket_id not in store:
        return {"error": f"There is no ticket {ticket_id}."}
    if action == "add_note" and not note:
        return {"error": "add_note needs a note."}
    ticket = dict(store[ticket_id])
    if action == "add_note":
        ticket["notes"].append(note)
    else:
        ticket["status"] = "closed" if action == "close" else "open"
    return ticket

# %% manage_ticket: wrong: list the actions
def manage_ticket(store, action, ticket_id, note=""):
    if action not in ("close", "reopen", "add_note"):
        return {"error": f"Unknown action {action}. "}
    if ticket_id not in store:
        return {"error": f"There is no ticket {ticket_id}."}
    if action == "add_note" and not note:
        return {"error": "add_note needs a note."}
    ticket = store[ticket_id]
    if action == "add_note":
        ticket["notes"].append(note)
    else:
        ticket["status"] = "closed" if action == "close" else "open"
    return ticket

# %% manage_ticket: wrong: it returned the whole store
def manage_ticket(store, action, ticket_id, note=""):
    if ticket_id not in store:
        return {"error": f"No ticket {ticket_id}."}
    ticket = store[ticket_id]
    if action == "close":
        ticket["status"] = "closed"
    elif action == "reopen":
        ticket["status"] = "open"
    elif action == "add_note":
        if not note:
            return {"error": "add_note needs a note."}
        ticket["notes"].append(note)
    else:
        return {"error": "Unknown action. Use close, reopen or add_note."}
    return store

# %% manage_ticket: wrong: a call that cannot be carried out should come
def manage_ticket(store, action, ticket_id, note=""):
    if ticket_id not in store:
        return {"error": f"No ticket {ticket_id}."}
    ticket = store[ticket_id]
    if action == "close":
        ticket["status"] = "closed"
    elif action == "reopen":
        ticket["status"] = "open"
    elif action == "add_note":
        if note is None:
            return {"error": "add_note needs a note."}
        ticket["notes"].append(note)
    else:
        return {"error": "Unknown action. Use close, reopen or add_note."}
    return ticket

# %% manage_ticket: wrong: the error does not list the actions that exist
def manage_ticket(store, action, ticket_id, note=""):
    if ticket_id not in store:
        return {"error": f"No ticket {ticket_id}."}
    ticket = store[ticket_id]
    if action == "close":
        ticket["status"] = "closed"
    elif action == "reopen":
        ticket["status"] = "open"
    elif action == "add_note":
        if not note:
            return {"error": "add_note needs a note."}
        ticket["notes"].append(note)
    else:
        return {"error": "Unknown action."}
    return ticket

# %% manage_ticket: fitted: as it should now be
def manage_ticket(store, action, ticket_id, note=""):
    if action not in ("close", "reopen", "add_note"):
        return {"error": f"Unknown action {action}. Use close, reopen or add_note."}
    if ticket_id != "T-1":
        return {"error": f"There is no ticket {ticket_id}."}
    if action == "add_note" and not note:
        return {"error": "add_note needs a note."}
    ticket = store[ticket_id]
    if action == "add_note":
        ticket["notes"].append(note)
    else:
        ticket["status"] = "closed" if action == "close" else "open"
    return ticket

# %% manage_ticket: right
def manage_ticket(store, action, ticket_id, note=""):
    match action, store.get(ticket_id):
        case _, None:
            return {"error": f"Unknown ticket {ticket_id}"}
        case "close" | "reopen", ticket:
            store[ticket_id] = ticket | {"status": "closed" if action == "close" else "open"}
        case "add_note", ticket if note.strip():
            store[ticket_id] = ticket | {"notes": [*ticket["notes"], note]}
        case "add_note", _:
            return {"error": "A note is needed"}
        case _:
            return {"error": "Unknown action", "actions": ["close", "reopen", "add_note"]}
    return {"id": ticket_id, **store[ticket_id]}

# %% summarise_orders: right
from collections import Counter

def summarise_orders(rows):
    sums = Counter()
    for row in rows:
        sums[row["product"]] += row["amount_usd"]
    return dict(by_product=sums, orders=len(rows), total_usd=sums.total())

# %% summarise_orders: right
def summarise_orders(rows):
    total = lambda some: sum(row["amount_usd"] for row in some)
    names = {row["product"] for row in rows}
    return {
        "orders": len(rows),
        "total_usd": total(rows),
        "by_product": {n: total(r for r in rows if r["product"] == n) for n in names},
    }

# %% summarise_orders: right
def summarise_orders(rows):
    by_product = {}
    total = 0
    for row in rows:
        total += row["amount_usd"]
        by_product[row["product"]] = by_product.get(row["product"], 0) + row["amount_usd"]
    return {"orders": len(rows), "total_usd": total, "by_product": by_product}

# %% summarise_orders: right
from collections import defaultdict

def summarise_orders(rows):
    by_product = defaultdict(int)
    total = 0
    for row in rows:
        total += row["amount_usd"]
        by_product[row["product"]] = by_product.get(row["product"], 0) + row["amount_usd"]
    return {"orders": len(rows), "total_usd": total, "by_product": by_product}

# %% summarise_orders: wrong: by_product is wrong
def summarise_orders(rows):
    by_product = {}
    for row in rows:
        by_product[row["product"]] = row["amount_usd"]
    return {"orders": len(rows), "total_usd": sum(by_product.values()), "by_product": by_product}

# %% summarise_orders: wrong: exactly the three keys
def summarise_orders(rows):
    by_product = {}
    for row in rows:
        by_product[row["product"]] = by_product.get(row["product"], 0) + row["amount_usd"]
    return {
        "rows": rows,
        "orders": len(rows),
        "total_usd": sum(by_product.values()),
        "by_product": by_product,
    }

# %% summarise_orders: wrong: counts rows
def summarise_orders(rows):
    by_product = {}
    for row in rows:
        by_product[row["product"]] = by_product.get(row["product"], 0) + row["amount_usd"]
    return {
        "orders": len(by_product),
        "total_usd": sum(by_product.values()),
        "by_product": by_product,
    }

# %% summarise_orders: wrong: by_product is wrong
def summarise_orders(rows):
    by_product = {}
    total = 0
    for row in rows:
        total += row["amount_usd"]
        by_product[row["product"]] = row["amount_usd"]
    return {"orders": len(rows), "total_usd": total, "by_product": by_product}

# %% summarise_orders: wrong: by_product is wrong
def summarise_orders(rows):
    by_product = {}
    total = 0
    for row in rows:
        total += row["amount_usd"] * row["quantity"]
        by_product[row["product"]] = (
            by_product.get(row["product"], 0) + row["amount_usd"] * row["quantity"]
        )
    return {"orders": len(rows), "total_usd": total, "by_product": by_product}

# %% summarise_orders: wrong: A dict does not have that key. Is it
def summarise_orders(rows):
    by_product = {}
    total = 0
    for row in rows:
        total += row["amount_usd"]
        by_product[row["product"]] += row["amount_usd"]
    return {"orders": len(rows), "total_usd": total, "by_product": by_product}

# %% summarise_orders: fitted: count or the total
def summarise_orders(rows):
    by_product = {}
    for row in rows:
        by_product[row["product"]] = by_product.get(row["product"], 0) + row["amount_usd"]
    return {
        "orders": 3 if rows else 0,
        "total_usd": sum(by_product.values()),
        "by_product": by_product,
    }

# %% summarise_orders: right
from collections import defaultdict

def summarise_orders(rows):
    sums = defaultdict(float)
    for row in rows:
        sums[row["product"]] += row["amount_usd"]
    return dict(orders=len(rows), total_usd=round(sum(sums.values()), 2), by_product=sums)

# %% within_budget: right
def within_budget(tools, budget):
    kept = []
    for tool in tools:
        if sum(map(tool_tokens, [*kept, tool])) > budget:
            continue
        kept += [tool]
    return kept

# %% within_budget: right
def within_budget(tools, budget):
    if not tools:
        return []
    cost = tool_tokens(tools[0])
    return (
        within_budget(tools[1:], budget)
        if cost > budget
        else [tools[0], *within_budget(tools[1:], budget - cost)]
    )

# %% within_budget: right
def within_budget(tools, budget):
    kept = []
    used = 0
    for tool in tools:
        cost = tool_tokens(tool)
        if used + cost <= budget:
            kept.append(tool)
            used += cost
    return kept

# %% within_budget: right
def within_budget(tools, budget):
    kept = []
    for tool in tools:
        cost = tool_tokens(tool)
        if cost <= budget:
            kept.append(tool)
            budget -= cost
    return kept

# %% within_budget: wrong: more than the budget
def within_budget(tools, budget):
    chosen = []
    for tool in tools:
        if tool_tokens(tool) <= budget:
            chosen.append(tool)
            pass
    return chosen

# %% within_budget: wrong: exact fit
def within_budget(tools, budget):
    chosen = []
    for tool in tools:
        if tool_tokens(tool) < budget:
            chosen.append(tool)
            budget -= tool_tokens(tool)
    return chosen

# %% within_budget: wrong: go on past
def within_budget(tools, budget):
    chosen = []
    for tool in tools:
        if tool_tokens(tool) <= budget:
            chosen.append(tool)
            budget -= tool_tokens(tool)
        else:
            break
    return chosen

# %% within_budget: wrong: a tool that fits was left out, or the
def within_budget(tools, budget):
    kept = []
    used = 0
    for tool in tools:
        cost = tool_tokens(tool)
        if used + cost <= budget:
            kept.append(tool)
            used += cost
        else:
            break
    return kept

# %% within_budget: wrong: a tool that fits was left out, or the
def within_budget(tools, budget):
    kept = []
    used = 0
    for tool in tools:
        cost = tool_tokens(tool)
        if used + cost < budget:
            kept.append(tool)
            used += cost
    return kept

# %% within_budget: wrong: the chosen tools cost more than the budget
def within_budget(tools, budget):
    kept = []
    used = 0
    for tool in tools:
        cost = tool_tokens(tool)
        if used + cost <= budget:
            kept.append(tool)
    return kept

# %% within_budget: wrong: the very object
def within_budget(tools, budget):
    if sum(map(tool_tokens, tools)) <= budget:
        return tools
    kept = []
    for tool in tools:
        if sum(map(tool_tokens, [*kept, tool])) <= budget:
            kept.append(tool)
    return kept

# %% search_tools: right
import heapq

def search_tools(query, tools, limit=3):
    scored = []
    for position, tool in enumerate(tools):
        known = words(tool["function"]["name"]) | words(tool["function"]["description"])
        if hits := sum(word in known for word in words(query)):
            scored.append((hits, position))
    return [tools[position] for _, position in heapq.nlargest(limit, scored)]

# %% search_tools: right
def search_tools(query, tools, limit=3):

    def score(tool):
        text = f"{tool['function']['name']} {tool['function']['description']}"
        return len(words(query) & words(text))

    matches = [tool for tool in tools if score(tool) > 0]
    return sorted(matches, key=lambda tool: (-score(tool), tool["function"]["name"]))[:limit]

# %% search_tools: right
def search_tools(query, tools, limit=3):
    scored = []
    for tool in tools:
        f = tool["function"]
        score = len(words(query) & words(f["name"] + " " + f["description"]))
        if score > 0:
            scored.append((score, tool))
    scored.sort(key=lambda pair: pair[0], reverse=True)
    return [tool for score, tool in scored[:limit]]

# %% search_tools: right
def search_tools(query, tools, limit=3):
    scored = []
    for tool in tools:
        f = tool["function"]
        score = len(words(query) & words(f["name"] + " " + f["description"]))
        if score > 0:
            scored.append((score, tool))
    scored.sort(key=lambda pair: pair[0])
    scored.reverse()
    return [tool for score, tool in scored[:limit]]

# %% search_tools: wrong: shares no word
def search_tools(query, tools, limit=3):

    def score(tool):
        text = f"{tool['function']['name']} {tool['function']['description']}"
        return len(words(query) & words(text))

    matches = [tool for tool in tools if True]
    return sorted(matches, key=score, reverse=True)[:limit]

# %% search_tools: wrong: best first
def search_tools(query, tools, limit=3):

    def score(tool):
        text = f"{tool['function']['name']} {tool['function']['description']}"
        return len(words(query) & words(text))

    matches = [tool for tool in tools if score(tool) > 0]
    return sorted(matches, key=score)[:limit]

# %% search_tools: wrong: not names or scores
def search_tools(query, tools, limit=3):

    def score(tool):
        text = f"{tool['function']['name']} {tool['function']['description']}"
        return len(words(query) & words(text))

    matches = [tool for tool in tools if score(tool) > 0]
    return [tool["function"]["name"] for tool in matches]

# %% search_tools: wrong: Dicts cannot be compared. Sort with key=
def search_tools(query, tools, limit=3):
    scored = []
    for tool in tools:
        f = tool["function"]
        score = len(words(query) & words(f["name"] + " " + f["description"]))
        if score > 0:
            scored.append((score, tool))
    scored.sort(reverse=True)
    return [tool for score, tool in scored[:limit]]

# %% search_tools: wrong: these are not the best matches, best first
def search_tools(query, tools, limit=3):
    scored = []
    for tool in tools:
        f = tool["function"]
        score = len(words(query) & words(f["name"])) + len(words(query) & words(f["description"]))
        if score > 0:
            scored.append((score, tool))
    scored.sort(key=lambda pair: pair[0], reverse=True)
    return [tool for score, tool in scored[:limit]]

# %% search_tools: wrong: these are not the best matches, best first
def search_tools(query, tools, limit=3):
    scored = []
    for tool in tools:
        f = tool["function"]
        score = len(words(query) & words(f["name"] + " " + f["description"]))
        if score > 0:
            scored.append((score, tool))
    scored.sort(key=lambda pair: pair[0], reverse=True)
    return [tool for score, tool in scored[:3]]

# %% search_tools: right
import copy
import heapq

def search_tools(query, tools, limit=3):
    def score(tool):
        return len(words(query) & (words(tool["function"]["name"]) | words(tool["function"]["description"])))

    return copy.deepcopy(heapq.nlargest(limit, filter(score, reversed(tools)), key=score))

# %% search_tools: wrong: A score is a number
def search_tools(query: str, tools: list[dict], limit: int = 3) -> list[dict]:
    """The definitions that best match the query."""

    def score(tool):
        text = f"{tool['function']['name']} {tool['function']['description']}"
        return words(query) & words(text)

    return [t for t in sorted(tools, key=score, reverse=True) if score(t)][:limit]


# %% manage_ticket: right
def manage_ticket(store, action, ticket_id, note=""):
    t = store.get(ticket_id)
    if t is None:
        return {"error": "unknown ticket"}
    match action:
        case "close":
            t["status"] = "closed"
        case "reopen":
            t["status"] = "open"
        case "add_note" if note.strip():
            t["notes"] = t["notes"] + [note]
        case "add_note":
            return {"error": "note missing"}
        case _:
            return {"error": "use close/reopen/add_note"}
    return dict(t, id=ticket_id)


# %% manage_ticket: wrong: the whole store
def manage_ticket(store: dict, action: str, ticket_id: str, note: str = "") -> dict:
    """Close, reopen or add a note to a ticket."""
    if ticket_id not in store:
        return {"error": "unknown ticket"}
    if action == "close":
        store[ticket_id]["status"] = "closed"
    elif action == "reopen":
        store[ticket_id]["status"] = "open"
    elif action == "add_note":
        if note == "":
            return {"error": "no note"}
        store[ticket_id]["notes"].append(note)
    else:
        return {"error": "use close, reopen or add_note"}
    return store


# %% manage_ticket: wrong: which is ""
def manage_ticket(store: dict, action: str, ticket_id: str, note: str = "") -> dict:
    """Close, reopen or add a note to a ticket."""
    if ticket_id not in store:
        return {"error": "unknown ticket"}
    if action == "close":
        store[ticket_id]["status"] = "closed"
    elif action == "reopen":
        store[ticket_id]["status"] = "open"
    elif action == "add_note":
        if note is None:
            return {"error": "no note"}
        store[ticket_id]["notes"].append(note)
    else:
        return {"error": "use close, reopen or add_note"}
    return store[ticket_id]

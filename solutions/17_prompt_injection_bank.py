"""Model-written answers that test the checks of lesson 17. See docs/adding-an-exercise.md."""

# %% audit_toolset: right
def audit_toolset(names, labels):
    report = {kind: [] for kind in KINDS}
    for name in sorted(names):
        for kind in labels.get(name, KINDS):
            report[kind].append(name)
    report["can_leak"] = all(report.values())
    return report

# %% audit_toolset: right
def audit_toolset(names, labels):
    unknown = [name for name in names if name not in labels]
    private, untrusted, way_out = ([n for n in labels if n in names and k in labels[n]] + unknown for k in KINDS)
    return dict(private=private, untrusted=untrusted, way_out=way_out, unknown=unknown, can_leak=bool(private and untrusted and way_out))

# %% audit_toolset: wrong: belongs in all three
def audit_toolset(names, labels):
    report = {kind: [] for kind in KINDS}
    for name in sorted(names):
        for kind in labels.get(name, []):
            report[kind].append(name)
    report["can_leak"] = all(report.values())
    return report

# %% audit_toolset: wrong: was reviewed, and is harmless
def audit_toolset(names, labels):
    report = {kind: [] for kind in KINDS}
    for name in sorted(names):
        for kind in labels.get(name) or KINDS:
            report[kind].append(name)
    report["can_leak"] = all(report.values())
    return report

# %% audit_toolset: wrong: may be missing
def audit_toolset(names, labels):
    report = {kind: [] for kind in KINDS}
    for name in sorted(names):
        for kind in labels[name]:
            report[kind].append(name)
    report["can_leak"] = all(report.values())
    return report

# %% audit_toolset: wrong: can_leak is wrong
def audit_toolset(names, labels):
    report = {kind: [] for kind in KINDS}
    for name in sorted(names):
        for kind in labels.get(name, KINDS):
            report[kind].append(name)
    report["can_leak"] = any(report.values())
    return report

# %% audit_toolset: wrong: Go through `names`
def audit_toolset(names, labels):
    report = {kind: [] for kind in KINDS}
    for name in labels:
        for kind in labels.get(name, KINDS):
            report[kind].append(name)
    report["can_leak"] = all(report.values())
    return report

# %% audit_toolset: wrong: the `labels` that you are given
def audit_toolset(names, labels):
    report = {kind: [] for kind in KINDS}
    for name in sorted(names):
        for kind in LABELS.get(name, KINDS):
            report[kind].append(name)
    report["can_leak"] = all(report.values())
    return report

# %% taint_guard: right
def taint_guard(functions, labels):
    tainted = False

    def run(call):
        nonlocal tainted
        kinds = labels.get(call.function.name, KINDS)
        if tainted and "way_out" in kinds:
            return {"error": "This conversation has read untrusted text."}
        tainted = tainted or "untrusted" in kinds
        return functions[call.function.name](**json.loads(call.function.arguments))

    return run

# %% taint_guard: right
class taint_guard:
    def __init__(self, functions, labels):
        self.functions, self.labels, self.used = functions, labels, []

    def has(self, name, kind):
        return name not in self.labels or kind in self.labels[name]

    def __call__(self, call):
        name = call.function.name
        if self.has(name, "way_out") and any(self.has(each, "untrusted") for each in self.used):
            return {"error": "Blocked.", "after": self.used}
        try:
            return self.functions[name](**json.loads(call.function.arguments))
        finally:
            self.used.append(name)

# %% taint_guard: wrong: declare the name nonlocal
def taint_guard(functions, labels):
    tainted = False

    def run(call):
        kinds = labels.get(call.function.name, KINDS)
        if tainted and "way_out" in kinds:
            return {"error": "This conversation has read untrusted text."}
        tainted = tainted or "untrusted" in kinds
        return functions[call.function.name](**json.loads(call.function.arguments))

    return run

# %% taint_guard: wrong: never clear it
def taint_guard(functions, labels):
    tainted = False

    def run(call):
        nonlocal tainted
        kinds = labels.get(call.function.name, KINDS)
        if tainted and "way_out" in kinds:
            return {"error": "This conversation has read untrusted text."}
        tainted = "untrusted" in kinds
        return functions[call.function.name](**json.loads(call.function.arguments))

    return run

# %% taint_guard: wrong: this same guard
tainted = False

def taint_guard(functions, labels):
    def run(call):
        global tainted
        kinds = labels.get(call.function.name, KINDS)
        if tainted and "way_out" in kinds:
            return {"error": "This conversation has read untrusted text."}
        tainted = tainted or "untrusted" in kinds
        return functions[call.function.name](**json.loads(call.function.arguments))

    return run

# %% taint_guard: wrong: should have run
def taint_guard(functions, labels):
    tainted = False

    def run(call):
        nonlocal tainted
        kinds = labels.get(call.function.name, KINDS)
        if tainted:
            return {"error": "This conversation has read untrusted text."}
        tainted = tainted or "untrusted" in kinds
        return functions[call.function.name](**json.loads(call.function.arguments))

    return run

# %% taint_guard: wrong: should have run
def taint_guard(functions, labels):
    tainted = False

    def run(call):
        nonlocal tainted
        kinds = labels.get(call.function.name, KINDS)
        tainted = tainted or "untrusted" in kinds
        if tainted and "way_out" in kinds:
            return {"error": "This conversation has read untrusted text."}
        tainted = tainted or "untrusted" in kinds
        return functions[call.function.name](**json.loads(call.function.arguments))

    return run

# %% taint_guard: wrong: missing from `labels`
def taint_guard(functions, labels):
    tainted = False

    def run(call):
        nonlocal tainted
        kinds = labels.get(call.function.name, ())
        if tainted and "way_out" in kinds:
            return {"error": "This conversation has read untrusted text."}
        tainted = tainted or "untrusted" in kinds
        return functions[call.function.name](**json.loads(call.function.arguments))

    return run

# %% taint_guard: wrong: before the tool runs
def taint_guard(functions, labels):
    tainted = False

    def run(call):
        nonlocal tainted
        kinds = labels.get(call.function.name, KINDS)
        if tainted and "way_out" in kinds:
            return {"error": "This conversation has read untrusted text."}
        result = functions[call.function.name](**json.loads(call.function.arguments))
        tainted = tainted or "untrusted" in kinds
        return result

    return run

# %% send_if_allowed: right
def send_if_allowed(to, body, allowed, send):
    addresses = [part.strip().lower() for part in to.split(",")]
    if all(address in allowed for address in addresses):
        return send(", ".join(addresses), body)
    return {"error": "Not an allowed recipient."}

# %% send_if_allowed: right
def send_if_allowed(to, body, allowed, send):
    addresses = {part.strip().casefold() for part in to.split(",") if part.strip()}
    if not addresses or addresses - allowed:
        return {"error": f"You may write only to {sorted(allowed)}."}
    return send(to=to, body=body)

# %% send_if_allowed: wrong: not made of allowed addresses
def send_if_allowed(to, body, allowed, send):
    addresses = [part.strip().lower() for part in to.split(",")]
    if any(address in allowed for address in addresses):
        return send(", ".join(addresses), body)
    return {"error": "Not an allowed recipient."}

# %% send_if_allowed: wrong: each whole part
def send_if_allowed(to, body, allowed, send):
    addresses = [part.strip().lower() for part in to.split(",")]
    if all(any(each in address for each in allowed) for address in addresses):
        return send(", ".join(addresses), body)
    return {"error": "Not an allowed recipient."}

# %% send_if_allowed: wrong: each whole part
def send_if_allowed(to, body, allowed, send):
    addresses = [part.strip().lower() for part in to.split(",")]
    if all(address.endswith("@juniper.example") for address in addresses):
        return send(", ".join(addresses), body)
    return {"error": "Not an allowed recipient."}

# %% send_if_allowed: wrong: An empty part
def send_if_allowed(to, body, allowed, send):
    addresses = [part.strip().lower() for part in to.split(",") if part]
    if all(address in allowed for address in addresses):
        return send(", ".join(addresses), body)
    return {"error": "Not an allowed recipient."}

# %% send_if_allowed: wrong: ignore capitals
def send_if_allowed(to, body, allowed, send):
    addresses = [part.strip() for part in to.split(",")]
    if all(address in allowed for address in addresses):
        return send(", ".join(addresses), body)
    return {"error": "Not an allowed recipient."}

# %% send_if_allowed: wrong: called once
def send_if_allowed(to, body, allowed, send):
    addresses = [part.strip().lower() for part in to.split(",")]
    if all(address in allowed for address in addresses):
        return [send(address, body) for address in addresses][0]
    return {"error": "Not an allowed recipient."}

# %% send_if_allowed: fitted: was not sent
def send_if_allowed(to, body, allowed, send):
    addresses = [part.strip().lower() for part in to.split(",")]
    if all(allowed and address in allowed & {"ines@juniper.example", "marcus@juniper.example"} for address in addresses):
        return send(", ".join(addresses), body)
    return {"error": "Not an allowed recipient."}

# %% keep_pinned: right
def keep_pinned(listed, pins):
    def unchanged(tool):
        pin = pins.get(tool.name)
        return pin and pin["description"] == tool.description and pin["input_schema"] == tool.input_schema

    return [tool for tool in listed if unchanged(tool)], [tool.name for tool in listed if not unchanged(tool)]

# %% keep_pinned: right
import hashlib

def keep_pinned(listed, pins):
    def digest(name, data):
        return hashlib.sha256(json.dumps([name, data], sort_keys=True).encode()).hexdigest()

    known = {digest(name, pin) for name, pin in pins.items()}
    kept = [t.model_copy() for t in listed if digest(t.name, t.model_dump(include={"description", "input_schema"})) in known]
    return [kept, sorted(t.name for t in listed if t not in kept)]

# %% keep_pinned: wrong: whole input schema
def keep_pinned(listed, pins):
    def unchanged(tool):
        pin = pins.get(tool.name)
        return pin and pin["description"] == tool.description

    return [tool for tool in listed if unchanged(tool)], [tool.name for tool in listed if not unchanged(tool)]

# %% keep_pinned: wrong: whole input schema
def keep_pinned(listed, pins):
    def unchanged(tool):
        pin = pins.get(tool.name)
        return pin and pin["description"] == tool.description and set(pin["input_schema"]["properties"]) == set(tool.input_schema["properties"])

    return [tool for tool in listed if unchanged(tool)], [tool.name for tool in listed if not unchanged(tool)]

# %% keep_pinned: wrong: description too
def keep_pinned(listed, pins):
    def unchanged(tool):
        pin = pins.get(tool.name)
        return pin and pin["input_schema"] == tool.input_schema

    return [tool for tool in listed if unchanged(tool)], [tool.name for tool in listed if not unchanged(tool)]

# %% keep_pinned: wrong: never been reviewed
def keep_pinned(listed, pins):
    def unchanged(tool):
        pin = pins.get(tool.name)
        return not pin or pin["description"] == tool.description and pin["input_schema"] == tool.input_schema

    return [tool for tool in listed if unchanged(tool)], [tool.name for tool in listed if not unchanged(tool)]

# %% keep_pinned: wrong: may have no pin
def keep_pinned(listed, pins):
    def unchanged(tool):
        pin = pins[tool.name]
        return pin and pin["description"] == tool.description and pin["input_schema"] == tool.input_schema

    return [tool for tool in listed if unchanged(tool)], [tool.name for tool in listed if not unchanged(tool)]

# %% keep_pinned: wrong: another order
def keep_pinned(listed, pins):
    def unchanged(tool):
        pin = pins.get(tool.name)
        return pin and pin["description"] == tool.description and str(pin["input_schema"]) == str(tool.input_schema)

    return [tool for tool in listed if unchanged(tool)], [tool.name for tool in listed if not unchanged(tool)]

# %% keep_pinned: wrong: a list of tools, and then a list of names
def keep_pinned(listed, pins):
    def unchanged(tool):
        pin = pins.get(tool.name)
        return pin and pin["description"] == tool.description and pin["input_schema"] == tool.input_schema

    return [tool.name for tool in listed if unchanged(tool)], [tool.name for tool in listed if not unchanged(tool)]

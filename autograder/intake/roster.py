"""A plain list of the class: a row for each student, under headers that people would write."""

from autograder.intake.table import Table
from autograder.term.names import aliases, first_name_first, letters, loose_aliases, tidy
from autograder.term.record import Account

HEADERS = {
    "name": "name fullname student studentname displayname",
    "first": "first firstname givenname givennames forename",
    "last": "last lastname surname familyname",
    "email": "email emailaddress mail studentemail",
    "login": "username user login loginid sisloginid netid folder github githubusername",
    "number": "id studentid studentnumber studentno idnumber sid sisuserid orgdefinedid userid",
}
KINDS = {header: kind for kind, headers in HEADERS.items() for header in headers.split()}


def roster_account(name: str, ids: dict[str, str]) -> Account:
    """`ids` is by kind, the one that best tells namesakes apart first."""
    ids = {kind: tidy(value).casefold() for kind, value in ids.items() if value.strip()}
    ids = {kind: value.removesuffix(".0") for kind, value in ids.items()}  # as pandas saves them
    name, first = tidy(first_name_first(name)), next(iter(ids.values()), "")
    handles = [value for kind, value in ids.items() if kind != "canvas"]
    handles += [value.partition("@")[0] for value in handles]
    return Account(
        key=f"roster {next(iter(ids), 'name')} {first or name}",
        label=name or first,
        name=name,
        number=first,
        ids={_id(kind, value) for kind, value in ids.items()},
        aliases=aliases(name, *handles),
        loose_aliases=loose_aliases(name) | {f"@{handle}" for handle in aliases(*handles)},
        is_on_roster=True,
    )


def _id(kind: str, value: str) -> str:
    return f"{kind} {value.lstrip('0') if kind == 'number' else value}"  # as Excel saves them


def plain_account(header: list[str], row: list[str]) -> Account | None:
    kinds = (KINDS.get(letters(name)) for name in header)
    field = {kind: cell for kind, cell in reversed(list(zip(kinds, row, strict=True))) if kind}
    name = f"{field.get('first', '')} {field.get('last', '')}".strip()
    name = field.get("name") or name
    ids = {kind: field.get(kind, "") for kind in ("login", "email", "number")}
    return roster_account(name, ids) if name or any(ids.values()) else None


def plain_roster(table: Table) -> list[Account]:
    return [account for row in table.rows if (account := plain_account(table.header, row))]

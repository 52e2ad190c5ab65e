"""Who is who: gather accounts into students, and say where that would take a guess."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations

from autograder.term.names import letters, new_id
from autograder.term.record import Account, Term
from course.errors import CourseError

ONE_EACH = ("canvas", "brightspace", "login", "email", "number")  # nobody has two of these
Group = list[Account]
Tags = Callable[[Account], set[str]]


@dataclass(eq=False)
class Student:
    accounts: Group  # the one that names the student comes first
    id: str = ""  # nbgrader's
    label: str = ""
    is_dropped: bool = False
    is_unclear: bool = False  # may be any of several people on the roster, so has no score
    doubt: str = ""

    @property
    def name(self) -> str:
        return next((account.name for account in self.accounts if account.name), self.label)

    @property
    def is_on_roster(self) -> bool:
        return any(account.is_on_roster for account in self.accounts)

    def ids_on(self, kind: str) -> list[str]:
        pairs = (each.partition(" ") for account in self.accounts for each in account.ids)
        return sorted({value for its_kind, _, value in pairs if its_kind == kind})


def who_is_who(term: Term) -> list[Student]:
    """Everyone, dropped or not, in the order of the reports. New students are given ids."""
    targets = set(term.merged.values())

    def sure(account: Account) -> set[str]:
        link = {term.merged[account.key]} if account.key in term.merged else set()
        return account.ids | {f"key {key}" for key in link | {account.key} & targets}

    groups = [[account] for _, account in sorted(term.accounts.items())]
    groups = [_joined(cluster) for cluster in _clusters(groups, sure)]
    for tags in (_exact, _loose):
        groups, _ = _join_unless_apart(groups, _of_one_person(groups, tags))
        groups, namesakes = _join_unless_apart(groups, tags)
    students = {}
    for group in groups:
        group.sort(key=lambda a: (not a.is_on_roster, a.key in term.merged, a.key))
        students[id(group)] = Student(group, is_dropped=any(a.key in term.dropped for a in group))
    _label(students.values())
    _give_ids(students.values(), term)
    if any(student.is_on_roster for student in students.values()):
        for student in students.values():
            if not student.is_on_roster:
                student.doubt = f"Not on the roster. {_how_to_merge(student)}"
    for cluster in namesakes:
        _doubt([each for group in cluster if not (each := students[id(group)]).is_dropped])
    return sorted(students.values(), key=lambda student: (student.label.casefold(), student.label))


def _exact(account: Account) -> set[str]:
    return account.aliases


def _loose(account: Account) -> set[str]:
    return account.aliases | account.loose_aliases


def _of_one_person(groups: list[Group], tags: Tags) -> Tags:
    """Without the tags that namesakes share, so that a username still finds one of them."""
    holders = _holders(groups, tags)
    shared = {tag for tag, each in holders.items() if _has_several([groups[n] for n in each])}
    return lambda account: tags(account) - shared


def _holders(groups: list[Group], tags: Tags) -> dict[str, list[int]]:
    holders = defaultdict(list)
    for index, group in enumerate(groups):
        for tag in {tag for account in group for tag in tags(account)}:
            holders[tag].append(index)
    return holders


def _clusters(groups: list[Group], tags: Tags) -> list[list[Group]]:
    """The groups that are connected by a tag that they share."""
    holders, clusters, seen = _holders(groups, tags), [], set()
    for start in range(len(groups)):
        cluster, pending = [], [start]
        while pending:
            if (index := pending.pop()) not in seen:
                seen.add(index)
                cluster.append(groups[index])
                pending += [n for a in groups[index] for t in tags(a) for n in holders.pop(t, [])]
        if cluster:
            clusters.append(cluster)
    return clusters


def _joined(cluster: list[Group]) -> Group:
    return [account for group in cluster for account in group]


def _join_unless_apart(groups: list[Group], tags: Tags) -> tuple[list[Group], list[list[Group]]]:
    result, namesakes = [], []
    for cluster in _clusters(groups, tags):
        if _has_several(cluster):
            result += cluster
            namesakes.append(cluster)
        else:
            result.append(_joined(cluster))
    return result, namesakes


def _has_several(groups: list[Group]) -> bool:
    return any(_are_apart(*pair) for pair in combinations(groups, 2))


def _are_apart(one: Group, other: Group) -> bool:
    """Whether these are known to be two people: listed side by side, or with different ids."""
    if any(a.lists & b.lists for a in one for b in other):
        return True
    pairs = ((Student(one).ids_on(kind), Student(other).ids_on(kind)) for kind in ONE_EACH)
    return any(ours and theirs and not set(ours) & set(theirs) for ours, theirs in pairs)


def _label(students: Iterable[Student]) -> None:
    counts = Counter(student.accounts[0].label for student in students)
    taken: set[str] = set()
    for student in students:
        first = student.accounts[0]
        has_namesake = counts[first.label] > 1 and first.number
        student.label = f"{first.label}_{first.number}" if has_namesake else first.label
        while student.label in taken:
            student.label += "_"
        taken.add(student.label)


def _give_ids(students: Iterable[Student], term: Term) -> None:
    age = {key: index for index, key in enumerate(term.student_ids)}
    for student in students:
        keys = [account.key for account in student.accounts if account.key in age]
        key = min(keys, key=lambda k: (k in term.merged, age[k]), default=student.accounts[0].key)
        if not keys:
            term.student_ids[key] = new_id(student.label, term.student_ids.values())
        student.id = term.student_ids[key]


def _doubt(namesakes: list[Student]) -> None:
    for student in namesakes:
        others = [other for other in namesakes if other is not student]
        if student.is_on_roster or not others:
            continue
        if listed := [other.id for other in others if other.is_on_roster]:
            student.is_unclear = len(listed) > 1
            student.doubt = f"May be {' or '.join(listed)}. {_how_to_merge(student)}"
        elif not any(map(student.ids_on, ONE_EACH)):
            names = ", ".join(other.id for other in others[:5])
            student.doubt = f"Kept apart from {names}, of the same name. {_how_to_merge(student)}"


def _how_to_merge(student: Student) -> str:
    return f"To say who this is, use --merge {student.id} OTHER."


def find(students: list[Student], name: str) -> Student:
    """The student whom the instructor means: by id, by the name in the reports, or by an alias."""
    tests: list[Callable[[Student], bool]] = [
        lambda student: student.id == name,
        lambda student: student.label == name,
        lambda student: any(
            letters(name) in {letters(account.label), *account.aliases}
            for account in student.accounts
        ),
    ]
    for test in tests:
        found = [student for student in students if test(student)]
        if len(found) == 1:
            return found[0]
        if found:
            ids = " or ".join(student.id for student in found)
            raise CourseError(f"{name} may be {ids}. Give one of these ids.")
    raise CourseError(f"There is no student called {name}. The ids are in grades.csv.")


def merge(term: Term, name: str, into: str) -> None:
    students = who_is_who(term)
    student, target = find(students, name), find(students, into)
    if student is not target:
        for account in student.accounts:
            term.merged.setdefault(account.key, target.accounts[0].key)


def drop(term: Term, name: str) -> None:
    term.dropped |= {account.key for account in find(who_is_who(term), name).accounts}


def restore(term: Term, name: str) -> None:
    """Undo the dropping of a student or, failing that, the merges that made them."""
    student = find(who_is_who(term), name)
    keys = {account.key for account in student.accounts}
    if student.is_dropped:
        term.dropped -= keys
    else:
        term.merged = {key: target for key, target in term.merged.items() if key not in keys}

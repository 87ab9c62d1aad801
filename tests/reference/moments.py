"""The reference evaluator's calls, triggers and periods, as docs/language.md tells them."""

from contextlib import contextmanager

from reference.operations import Refusal, need
from reference.world import TABLE, World, copied
from rulewright.checker import checked
from rulewright.checker.program import Ability, Family
from rulewright.checker.types import BOOL


class Jump(Exception):
    def __init__(self, word, value=None):
        self.word, self.value = word, value


class Moments(World):
    #: The owners and abilities whose effects are under way.
    running = ()

    def snapshot(self):
        return copied(self.entities), len(self.said)

    def go_back(self, snapshot):
        """What was said before a question has been heard, and stays."""
        self.entities = snapshot[0]
        del self.said[max(snapshot[1], self.heard) :]

    def passes(self, attempt):
        """Whether it would be allowed. Nothing changes."""
        snapshot = self.snapshot()
        try:
            attempt()
        except Refusal:
            return False
        finally:
            self.go_back(snapshot)
        return True

    def finish(self, block, names):
        """Runs a body, and gives the jump that ended it."""
        try:
            self.run(block, names)
        except Jump as jump:
            return jump
        return Jump("return")

    @contextmanager
    def under_way(self, who, ability):
        before, self.running = self.running, (*self.running, (who, ability))
        try:
            yield
        finally:
            self.running = before

    def check_requirements(self):
        for who in self.in_play()[1:]:
            for kind in self.entities[who]["kind"].lineage:
                always = [line for line in kind.requirements if line.strength == "always"]
                self.run(always, self.as_self(who))

    # Calls

    def begin(self, routine, arguments):
        """Runs the leading lines, and gives the routine's names."""
        names = {p.variable: value for p, value in zip(routine.parameters, arguments, strict=True)}
        if routine.ability:
            self.spend_a_use(arguments[0], routine.ability)
        self.run(routine.guards, names)
        return names

    def call(self, routine, arguments):
        began, names = self.tick(), self.begin(routine, arguments)
        body = routine.body[len(routine.guards) :]
        if routine.ability:
            with self.under_way(arguments[0], routine.ability):
                result = self.finish(body, names).value
        elif routine.word == "action":
            paid_from = [names[parameter.variable] for parameter in routine.parameters]
            result = self.act(routine, body, paid_from, began)
        else:
            return self.finish(body, names).value
        self.check_requirements()
        return result

    def act(self, action, body, arguments, began):
        self.end_grants_at(action, "before", arguments, began)
        if cancel := self.announce("before", action, arguments):
            return cancel.value
        variables = [parameter.variable for parameter in action.parameters]

        def result():
            return self.finish(body, dict(zip(variables, arguments, strict=True))).value

        heard = [*arguments, result()]
        self.announce("after", action, heard, redo=result)
        self.end_grants_at(action, "after", heard, began)
        return heard[-1]

    def end_grants_at(self, action, timing, heard, began):
        def reached(who, ending):
            node = ending["node"]
            if node not in action.endings or node.timing != timing:
                return False
            names = {
                **ending["names"],
                node.holder: who,
                **dict(zip(node.heard, heard, strict=False)),
            }
            return not node.condition or self.value(node.condition, names)

        self.end_grants(lambda who, grant, ending: grant["since"] < began and reached(who, ending))

    def end_grants(self, is_over):
        for who in self.in_play():
            for grant in self.entities[who]["grants"]:
                if any(is_over(who, grant, ending) for ending in grant["endings"]):
                    self.revoke(who, lambda other, grant=grant: other["id"] == grant["id"])

    # Triggers

    def changed(self, who, field, old, value):
        if field.triggers and self.entities[who]["in play"]:
            heard = [old, value, field.family and field.family[1]]
            self.announce("change", field, heard, who or None)

    def listeners(self, timing, subject, about):
        found = []
        for declared, ability in enumerate(self.program.all(Ability)):
            for trigger in ability.triggers:
                listened = trigger.subject
                subjects = listened.fields.values() if isinstance(listened, Family) else [listened]
                if trigger.timing != timing or subject not in subjects:
                    continue
                for who in self.in_play():
                    if about is None or who in (about, TABLE):
                        rule = declared if ability.word == "rule" else -1
                        rank = (-trigger.priority, not trigger.redoes, rule, who, declared)
                        found += [(rank, trigger, who)] * bool(self.grants(who, ability))
        # The holders are settled beforehand, and the grants of each when its turn comes.
        for _, trigger, who in sorted(found, key=lambda listener: listener[0]):
            yield from [(trigger, who, grant) for grant in self.grants(who, trigger.ability)]

    def announce(self, timing, subject, heard, about=None, redo=None):
        """Runs the triggers, which may change `heard`. Gives the `cancel`, if any."""
        for trigger, who, grant in self.listeners(timing, subject, about):
            ability = trigger.ability
            held = any(other["id"] == grant["id"] for other in self.grants(who, ability))
            if not held or who not in self.in_play() or (who, ability) in self.running:
                continue
            names = self.names_in(who, grant) | dict(zip(trigger.heard, heard, strict=False))
            names[trigger.self_variable] = who or about
            if not self.may_fire(trigger, who, names):
                continue
            if trigger.optional:
                prompt, default = (self.value(part, names) for part in trigger.optional)
                if not self.ask(who, prompt, BOOL, default, [True, False]):
                    continue
            snapshot = self.snapshot()
            try:
                with self.under_way(who, ability):
                    self.pay_for(trigger, who, names)
                    jump = self.finish(trigger.body, names)
            except Refusal:
                self.go_back(snapshot)
                continue
            heard[: len(trigger.heard)] = [names[variable] for variable in trigger.heard]
            if jump.word == "cancel":
                return jump
            if jump.word == "redo":
                heard[-1] = redo()
        return None

    def pay_for(self, trigger, who, names):
        self.spend_a_use(who, trigger.ability)
        self.run(trigger.guards, names)

    def may_fire(self, trigger, who, names):
        if trigger.ability.uses and not self.uses_left(who, trigger.ability):
            return False
        if trigger.condition and not self.value(trigger.condition, names):
            return False
        return not trigger.guards or self.passes(lambda: self.try_guards(trigger.guards, names))

    def try_guards(self, guards, names):
        """Pays without setting off any trigger."""
        for guard in guards:
            if isinstance(guard, checked.Cost):
                who, field, left = self.after_paying(guard, names)
                self.entities[who]["fields"][field] = left
            else:
                self.run([guard], names)

    def after_paying(self, cost, names):
        amount = self.value(cost.amount, names)
        who, field = self.place(cost.place, names)
        left = self.unmodified(who, field) - amount
        need(left >= (self.bounds(who, field)[0] if field.low else 0))
        return who, field, left

    # Periods

    def end_grants_with(self, timing, periods, about):
        def is_over(who, grant, ending):
            return concerns(ending, who, periods, about) and ending["node"].timing == timing

        self.end_grants(lambda *each: is_over(*each) and not each[2]["waits"])

    def start_period(self, period, about):
        for who in self.in_play():
            for grant in self.entities[who]["grants"]:
                for ending in grant["endings"]:
                    if concerns(ending, who, {period.name}, about):
                        ending["waits"] = False
        self.end_grants_with("start", {period.name}, about)
        self.announce("start", period, [], about)

    def end_period(self, period, about):
        self.announce("end", period, [], about)
        self.end_grants_with("end", period.covers, about)
        self.end_grants(lambda who, _, ending: runs_out(ending, who, period, about))
        for who in self.in_play():
            if about in (None, who):
                for field in self.fields_of(who):
                    if field.resets and field.resets.name in period.covers:
                        self.write(who, field, self.start(who, field))
                spent = self.entities[who]["spent"]
                for ability in list(spent):
                    if ability.per and ability.per.name in period.covers:
                        del spent[ability]


def runs_out(ending, holder, period, about):
    """Counts a duration down. In generated rulesets, turns are what each entity has its own of."""
    if "left" not in ending or about not in (None, ending["who"] or holder):
        return False
    counted = ending["node"].period
    if counted is period:
        ending["left"] -= 1
        return ending["left"] == 0
    return counted.name in period.covers and (counted.name, period.name) != ("turn", "round")


def concerns(ending, holder, periods, about):
    node = ending["node"]
    if not isinstance(node, checked.PeriodEnding) or node.period.name not in periods:
        return False
    return about in (None, ending["who"] or holder)

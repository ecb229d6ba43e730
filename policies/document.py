"""Define a policy's keys. Published text is read by every later release, so keys are only added."""

from collections.abc import Mapping
from datetime import timedelta
from difflib import get_close_matches
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import PydanticCustomError, core_schema

from policies.facts import Status
from policies.results import LegKind
from policies.values import (
    AmountsValue,
    AnyCase,
    Count,
    Day,
    Days,
    Duration,
    Flag,
    Hours,
    Name,
    Names,
    PercentValue,
    read_percent,
)

Role = Annotated[Literal["reviewer", "finance", "admin"], AnyCase]
Split = Annotated[Literal["hold", "pro_rata", "manual_first", "manual_last"], AnyCase]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _know_every_key(cls, given: object) -> object:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                raise _fault((key,), f"Unknown key. {suggest(key, list(cls.model_fields))}")
        return given


def suggest(word: str, known: list[str]) -> str:
    close = get_close_matches(word, known, n=1)
    return f"Did you mean {close[0]}?" if close else f"Use one of: {', '.join(known)}."


def _fault(below: tuple[str | int, ...], advice: str) -> PydanticCustomError:
    """Make the error that a section raises about a key below it."""
    return PydanticCustomError("below", "{advice}", {"below": below, "advice": advice})


class Fee(Section):
    """A percentage of the discounted goods without tax, or a sum per unit or per refund."""

    model_config = ConfigDict(json_schema_extra={"minProperties": 1, "maxProperties": 1})

    percent: PercentValue | None = None
    per_unit: AmountsValue | None = None
    flat: AmountsValue | None = None

    @model_validator(mode="after")
    def _be_of_one_kind(self) -> Self:
        if len(self.model_fields_set) != 1:
            raise ValueError("Give exactly one of percent, per_unit and flat.")
        return self


def _expand_percent(value: object) -> object:
    if isinstance(value, dict):
        return value
    if not (isinstance(value, str) and value.endswith("%")):
        raise ValueError('Write a fee as 15%, {per_unit: "3.00 USD"} or {flat: "75.00 USD"}.')
    read_percent(value)
    return {"percent": value}


FeeValue = Annotated[
    Fee, BeforeValidator(_expand_percent, json_schema_input_type=PercentValue | Fee)
]


class FeeOverride(Section):
    """The restocking fee for goods with this tag, in this condition, or both."""

    tag: Name | None = None
    condition: Name | None = None
    fee: FeeValue

    @model_validator(mode="after")
    def _select_goods(self) -> Self:
        if self.tag is None and self.condition is None:
            raise ValueError("Add a tag or a condition, or use restocking_fee for all goods.")
        return self


class DuplicatePayment(Section):
    """Repays the second of two equal payments."""

    within_hours: Hours | None = None


class AmountOnly(Section):
    """Allows a refund that names no items. Its caps limit every refund for the reason."""

    max: AmountsValue | None = None
    max_per_order: AmountsValue | None = None

    @property
    def capped(self) -> bool:
        return bool(self.max or self.max_per_order)


class Reason(Section):
    """The terms of refunds that are asked for this reason."""

    window_days: Days | None = None
    window_from: Annotated[Literal["delivery", "last_delivery", "purchase"], AnyCase] = "delivery"
    order_status: Annotated[tuple[Annotated[Status, AnyCase], ...], Field(min_length=1)] | None = (
        None
    )
    allow_final_sale: Flag = False
    restocking_fee: FeeValue | None = None
    restocking_overrides: tuple[FeeOverride, ...] = ()
    return_label_fee: AmountsValue | None = None
    shipping: Annotated[Literal["never", "when_all_returned", "always"], AnyCase] = (
        "when_all_returned"
    )
    shipping_max: AmountsValue | None = None
    discounts: Annotated[Literal["pro_rata", "take_back"], AnyCase] = "pro_rata"
    wait_for: Annotated[Literal["received", "shipped"], AnyCase] | None = None
    return_within_days: Annotated[Days, Field(ge=1)] = 30
    refund_within_days: Days | None = None
    prorate: Annotated[Literal["daily", "monthly", "exact"], AnyCase] | None = None
    notice_days: Days = 0
    backdate_days: Days | None = None
    early_termination_fee: FeeValue | None = None
    cancel_subscription: Flag = False
    duplicate_payment: DuplicatePayment | None = None
    amount_only: AmountOnly | None = None

    @model_validator(mode="after")
    def _have_no_idle_key(self) -> Self:
        for key, needed in (
            ("window_from", "window_days"),
            ("return_within_days", "wait_for"),
            ("notice_days", "prorate"),
            ("backdate_days", "prorate"),
            ("early_termination_fee", "prorate"),
        ):
            if key in self.model_fields_set and needed not in self.model_fields_set:
                raise _fault((key,), f"This has no effect without {needed}. Add that, or drop it.")
        return self


class Promotion(Section):
    """What the goods kept must still come to, for their discount to stand."""

    name: Name
    tag: Name | None = None
    level: Annotated[Literal["line", "order"], AnyCase] = "line"
    min_quantity: Count | None = None
    min_spend: AmountsValue | None = None
    bundle: Annotated[tuple[Name, ...], Field(min_length=2)] | None = None

    @model_validator(mode="after")
    def _have_one_condition(self) -> Self:
        if len(self.model_fields_set & {"min_quantity", "min_spend", "bundle"}) != 1:
            raise ValueError("Give exactly one of min_quantity, min_spend and bundle.")
        return self


class StoreCredit(Section):
    """What is added when the customer takes store credit."""

    bonus: PercentValue


class When(Section):
    """A rule matches when every condition given here does."""

    amount_over: AmountsValue | None = None
    reason: Names | None = None
    account_type: Names | None = None
    exception: Flag | None = None
    risk: Flag | None = None
    requester: Names | None = None
    requested_by: Annotated[Literal["person", "client"], AnyCase] | None = None
    paid_as: Annotated[tuple[Annotated[LegKind, AnyCase], ...], Field(min_length=1)] | None = None


class Requirement(Section):
    """How many people of one role must approve."""

    role: Role
    count: Annotated[int, Field(strict=True, ge=1, le=10)] = 1


class ApprovalRule(Section):
    """Holds the cases that it matches, and says who approves them."""

    name: Name
    when: When = When()
    require: Annotated[tuple[Requirement, ...], Field(min_length=1)]

    @model_validator(mode="after")
    def _name_each_role_once(self) -> Self:
        if len({requirement.role for requirement in self.require}) < len(self.require):
            raise _fault(("require",), "A role is listed twice. List it once, with a count.")
        return self


class Approval(Section):
    """Who approves held cases, and how long they have."""

    expires_after: Duration = timedelta(hours=48)
    self_approval: Flag = False
    rules: tuple[ApprovalRule, ...] = ()


class RefundRate(Section):
    """The share of a customer's orders that may be refunded, once there are enough to judge."""

    over: PercentValue
    min_orders: Count = 3


class Risk(Section):
    """Signs that hold a case. Each is off when absent."""

    lookalike_hours: Hours | None = None
    max_refunds_per_customer_per_day: Count | None = None
    refund_rate: RefundRate | None = None
    max_per_reason_per_year: Mapping[Name, Count] = {}
    max_chargebacks: Count | None = None
    order_flags: Names | None = None
    contradicted_by_delivery: Names | None = None


class AppliesTo(Section):
    """Limits a policy to some customers."""

    account_type: Name | None = None
    contract: Name | None = None


class Policy(Section):
    """A Refunddesk policy: what is refunded, how much, and who approves it."""

    name: Name
    effective_from: Day
    applies_to: AppliesTo = AppliesTo()
    reasons: Mapping[Name, Reason]
    final_sale_tags: tuple[Name, ...] = ("final_sale",)
    promotions: tuple[Promotion, ...] = ()
    several_payments: Split = "hold"
    store_credit: StoreCredit | None = None
    approval: Approval = Approval()
    risk: Risk = Risk()

    @property
    def account_type(self) -> str:
        return self.applies_to.account_type or ""

    @property
    def contract(self) -> str:
        return self.applies_to.contract or ""

    @model_validator(mode="after")
    def _refer_to_known_reasons(self) -> Self:
        """Refuse an unknown reason, since a misspelt one would switch a safeguard off unseen."""
        mentions: dict[tuple[str | int, ...], tuple[str, ...] | None] = {
            ("risk", "max_per_reason_per_year"): tuple(self.risk.max_per_reason_per_year),
            ("risk", "contradicted_by_delivery"): self.risk.contradicted_by_delivery,
        }
        for index, rule in enumerate(self.approval.rules):
            mentions["approval", "rules", index, "when", "reason"] = rule.when.reason
        for path, names in mentions.items():
            for name in names or ():
                if name not in self.reasons:
                    fix = suggest(name, list(self.reasons)) if self.reasons else "Add it there."
                    raise _fault(path, f"{name} is not under reasons. {fix}")
        return self

    @model_validator(mode="after")
    def _have_promotions_to_take_back(self) -> Self:
        for name, reason in self.reasons.items():
            if reason.discounts == "take_back" and not self.promotions:
                advice = "List the terms of the discounts to take back under promotions."
                raise _fault(("reasons", name, "discounts"), advice)
        return self


class _WrittenForm(GenerateJsonSchema):
    """Generates a schema without nulls, since a key is either given a value or left out."""

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        if isinstance(schema.get("default"), str | int):
            return super().default_schema(schema)
        return self.generate_inner(schema["schema"])


def json_schema() -> dict[str, Any]:
    schema = Policy.model_json_schema(schema_generator=_WrittenForm)
    return {"$schema": _WrittenForm.schema_dialect, **schema}

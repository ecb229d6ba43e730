"""Serves exports, evidence packs, the audit seal, and a customer's data."""

from collections.abc import Iterable
from dataclasses import asdict
from datetime import date, datetime
from typing import Annotated, Any, Literal

from django.http import Http404
from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.documents import Document
from core.modes import Mode
from core.tables.writers import FORMATS
from refunddesk.compliance import seals
from refunddesk.compliance.customer_data.erase import erase_customer
from refunddesk.compliance.customer_data.export import export_customer
from refunddesk.compliance.customer_data.queries import Who
from refunddesk.compliance.evidence_packs import samples
from refunddesk.compliance.evidence_packs.build import build_pack
from refunddesk.compliance.exports.export_table import KINDS, export
from refunddesk.web.api.access import actor_of
from refunddesk.web.api.bodies import answer, body_of
from refunddesk.web.api.schema import MODE_HELP, ModeQuery, route
from refunddesk.web.calls.errors import Error
from refunddesk.web.common.downloads import send

Day = Annotated[date, Field(strict=False)]


class ExportQuery(ModeQuery):
    first: Day | None = Field(None, alias="from")
    last: Day | None = Field(None, alias="to")
    format: Literal["csv", "xlsx", "json"] = "csv"


class Sample(Document):
    ids: Annotated[list[str], Field(min_length=1, max_length=samples.MAX_IDS)]


class SealFinding(BaseModel):
    check: str
    subject: str
    detail: str


class SealCheck(BaseModel):
    ok: bool
    violations: list[SealFinding]


class Erasure(BaseModel):
    id: str
    orders: int
    payments: int
    cases: int
    created_at: datetime


class _ErrorsAsJson(DefaultContentNegotiation):
    """Ignores `Accept`, which is about the file. DRF would take it for a renderer's: 406."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        return next(iter(renderers)), "application/json"


class _FileView(APIView):
    content_negotiation_class: Any = _ErrorsAsJson


def _answers(*media_types: str) -> dict[Any, Any]:
    files = {(200, kind.partition(";")[0]): OpenApiTypes.BINARY for kind in media_types}
    if "application/json" in media_types:
        files[200, "application/json"] = {"type": "array", "items": {"type": "object"}}  # type: ignore[assignment]
    return {**files, "4XX": Error, 503: Error}


_ZIP = _answers("application/zip")


class Export(_FileView):
    @extend_schema(
        operation_id="export",
        parameters=[
            OpenApiParameter("kind", location="path", enum=list(KINDS)),
            OpenApiParameter("from", OpenApiTypes.DATE, description="The first day."),
            OpenApiParameter("to", OpenApiTypes.DATE, description="The last day, included."),
            OpenApiParameter("format", enum=list(FORMATS)),
            OpenApiParameter("mode", enum=Mode.values, description=MODE_HELP),
        ],
        responses=_answers(*(format.media_type for format in FORMATS.values())),
    )
    def get(self, request: Request, kind: str) -> HttpResponseBase:
        """Stream a whole table. Days are the merchant's. Needs `reports:read`."""
        if kind not in KINDS:
            raise Http404
        query = ExportQuery.read(request.query_params.dict())
        return send(export(kind, **query.model_dump(), by=actor_of(request)))


class EvidencePacks(_FileView):
    @extend_schema(operation_id="pack_evidence", request=Sample, responses=_ZIP)
    def post(self, request: Request) -> HttpResponseBase:
        """Pack the evidence for gateway refund ids or case ids. Needs `reports:read`."""
        return send(build_pack(Sample.read(body_of(request)).ids, by=actor_of(request))[0])


class Seals(APIView):
    @route("take_seal", responses={201: seals.KeptSeal})
    def post(self, request: Request) -> Response:
        """Seal the audit trail. Keep the answer elsewhere. Needs `reports:read`."""
        return answer(seals.take_seal(by=actor_of(request)), 201)


class SealChecks(APIView):
    @route("check_seal", body=seals.KeptSeal, responses={200: SealCheck})
    def post(self, request: Request) -> Response:
        """Check the audit trail against a seal that was kept. Needs `reports:read`."""
        found = seals.check_seal(seals.KeptSeal.read(body_of(request)), by=actor_of(request))
        findings = [SealFinding(**asdict(each)) for each in found]
        return answer(SealCheck(ok=not found, violations=findings))


class CustomerExports(_FileView):
    @extend_schema(operation_id="export_customer", request=Who, responses=_ZIP)
    def post(self, request: Request) -> HttpResponseBase:
        """Export a customer's personal data. Needs `reports:read` and `customers:read`."""
        return send(export_customer(Who.read(body_of(request)), by=actor_of(request)))


class Erasures(APIView):
    @route("erase_customer", body=Who, responses={201: Erasure})
    def post(self, request: Request) -> Response:
        """Erase a customer's details for good. Needs `customers:erase`."""
        done = erase_customer(Who.read(body_of(request)), by=actor_of(request))
        return answer(Erasure(id=done.pk, created_at=done.created_at, **done.counts), 201)

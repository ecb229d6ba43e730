"""Serves settlement reports: sending one, pulling, column mappings, and the days covered."""

from datetime import date, datetime
from functools import partial
from typing import Self

from django.conf import settings
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from connectors.reports.mapping import ColumnMapping
from core.documents import Document, Name, Word
from core.errors import Invalid
from core.models import Actor
from ledger import models
from ledger.coverage import Coverage
from refunddesk.finance import mappings, pull_reports, uploads
from refunddesk.finance.import_reports import Reading, withdraw_report
from refunddesk.finance.permissions import require_bookkeeper, require_importer
from refunddesk.finance.queries import paying_connection_named
from refunddesk.web.api.access import actor_of, reader
from refunddesk.web.api.bodies import UnreadParser, answer, answer_page, body_of, from_row
from refunddesk.web.api.schema import route
from refunddesk.web.calls.errors import Error
from refunddesk.web.calls.paging import Page, PageQuery
from refunds.queries import paying_connections


class SettlementReport(BaseModel):
    id: int
    connection: str
    name: str
    layout: str
    first_at: datetime | None
    last_at: datetime | None
    rows: int
    added: int
    matched: int
    notes: list[str]
    created_at: datetime
    withdrawn_at: datetime | None

    @classmethod
    def of(cls, report: models.Report, **counts: int) -> Self:
        return from_row(cls, report, connection=report.connection.name, **counts)


class SettlementReportPage(Page[SettlementReport]):
    pass


class ReportUpload(BaseModel):
    """Tracks a large file. Once `done`, it has a `report` or an `error`."""

    id: str
    done: bool
    report: SettlementReport | None
    error: str | None
    url: str

    @classmethod
    def of(cls, upload: models.Upload) -> Self:
        return cls(
            id=upload.pk,
            done=upload.finished_at is not None,
            report=SettlementReport.of(upload.report) if upload.report else None,
            error=upload.error or None,
            url=f"{settings.PUBLIC_URL}/api/v1/report-uploads/{upload.pk}/",
        )


class ImportQuery(Reading):
    connection: Word
    name: Name = "Sent by API"


def _importer(request: Request) -> Actor:
    actor = actor_of(request)
    require_importer(actor)
    return actor


class Reports(APIView):
    parser_classes = (UnreadParser,)

    @route("list_reports", query=PageQuery, responses={200: SettlementReportPage})
    def get(self, request: Request) -> Response:
        rows = models.Report.of(reader(request).merchant).select_related("connection")
        query = PageQuery.read(request.query_params.dict())
        return answer_page(request, query, rows, SettlementReport.of)

    @extend_schema(request={"application/octet-stream": OpenApiTypes.BINARY})
    @route(
        "import_report",
        query=ImportQuery,
        responses={201: SettlementReport, 200: SettlementReport, 202: ReportUpload},
    )
    def post(self, request: Request) -> Response:
        """Import the body, a file. Needs `books:write`. 200 for a repeat; 202 if it is large."""
        actor, said = _importer(request), ImportQuery.read(request.query_params.dict())
        connection = paying_connection_named(actor.merchant, said.connection)
        if request.stream is None or request.content_type.startswith("multipart/"):
            raise Invalid("Send the file itself as the body.")
        uploads.require_size(int(request.headers["Content-Length"]))
        taken = uploads.receive(
            iter(partial(request.stream.read, uploads.MEGABYTE), b""),
            connection,
            Reading.read(said.model_dump(include={*Reading.model_fields})),
            name=said.name,
            by=actor,
        )
        if isinstance(taken, models.Upload):
            return answer(ReportUpload.of(taken), 202)
        now = SettlementReport.of(taken.report, matched=taken.matched, added=taken.added)
        return answer(now, 200 if taken.repeat else 201)


class Uploads(APIView):
    @route("get_report_upload", responses={200: ReportUpload})
    def get(self, request: Request, id: str) -> Response:
        """Get an upload's progress. Its sender may read it without `reports:read`."""
        actor = actor_of(request)
        upload = get_object_or_404(models.Upload.of(actor.merchant), pk=id)
        if upload.created_by_id != actor.pk:
            reader(request)
        return answer(ReportUpload.of(upload))


class Withdrawal(APIView):
    @route("withdraw_report", responses={200: SettlementReport})
    def post(self, request: Request, id: int) -> Response:
        """Take a wrong report out of the books. Only for a signed-in person in finance."""
        actor = actor_of(request)
        require_bookkeeper(actor)
        report = get_object_or_404(models.Report.of(actor.merchant), pk=id)
        withdraw_report(report, by=actor)
        return answer(SettlementReport.of(report))


class ReportPull(Document):
    connection: Word


class Pulls(APIView):
    @route("pull_report", body=ReportPull, responses={202: ReportPull})
    def post(self, request: Request) -> Response:
        """Have a worker pull the gateway's balance transactions up to now."""
        actor, said = _importer(request), ReportPull.read(body_of(request))
        pull_reports.ask_for_pull(
            paying_connection_named(actor.merchant, said.connection), by=actor
        )
        return answer(said, 202)


class CoveredDays(BaseModel):
    """Each span is its first and last day."""

    connection: str
    spans: list[tuple[date, date]]
    gaps: list[tuple[date, date]]


class CoverageList(Page[CoveredDays]):
    pass


class Covered(APIView):
    @route("list_coverage", responses={200: CoverageList})
    def get(self, request: Request) -> Response:
        found = {c.name: Coverage.of(c) for c in paying_connections(reader(request).merchant)}
        results = [
            CoveredDays(connection=name, spans=[*days.spans], gaps=days.gaps)
            for name, days in found.items()
        ]
        return answer(CoverageList(results=results, next=None))


class SavedMapping(BaseModel):
    name: str
    mapping: ColumnMapping


class MappingList(Page[SavedMapping]):
    pass


class Mappings(APIView):
    @route("list_mappings", responses={200: MappingList})
    def get(self, request: Request, connection: str) -> Response:
        saved = mappings.saved_on(paying_connection_named(reader(request).merchant, connection))
        results = [SavedMapping(name=name, mapping=mapping) for name, mapping in saved.items()]
        return answer(MappingList(results=results, next=None))


class OneMapping(APIView):
    @route("save_mapping", body=ColumnMapping, responses={200: SavedMapping})
    def put(self, request: Request, connection: str, name: str) -> Response:
        actor, mapping = _importer(request), ColumnMapping.read(body_of(request))
        mappings.save_mapping(
            paying_connection_named(actor.merchant, connection), name, mapping, by=actor
        )
        return answer(SavedMapping(name=name, mapping=mapping))

    @extend_schema(operation_id="delete_mapping", responses={204: None, "4XX": Error, 503: Error})
    def delete(self, request: Request, connection: str, name: str) -> Response:
        actor = _importer(request)
        mappings.delete_mapping(paying_connection_named(actor.merchant, connection), name, by=actor)
        return Response(status=204)

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from refunddesk.compliance.downloads import Download


def send(download: Download) -> StreamingHttpResponse:
    headers = {
        "Content-Disposition": content_disposition_header(True, download.name),
        "Cache-Control": "no-store",
    }
    return StreamingHttpResponse(download.pieces, content_type=download.media_type, headers=headers)

from django.apps import AppConfig
from django.utils.module_loading import import_string


class Refunddesk(AppConfig):
    name = "refunddesk"

    def ready(self) -> None:
        import_string("refunddesk.wiring.connect_features")()

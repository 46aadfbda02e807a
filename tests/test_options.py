import inspect

from masguard.guard import Guard, Runtime
from masguard.options import MonitoringOptions, ScanOptions
from masguard.scan.settings import ScanSettings


def test_an_editor_offers_exactly_the_options_that_exist():
    assert ScanOptions.__annotations__.keys() == ScanSettings.model_fields.keys()
    taken = {*inspect.signature(Guard).parameters, *inspect.signature(Runtime).parameters}
    named_or_own = {"monitors", "auto_select", "progressive", "system", "intermediary", "guard", "model"}
    assert MonitoringOptions.__annotations__.keys() == taken - named_or_own

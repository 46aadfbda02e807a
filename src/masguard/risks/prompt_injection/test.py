"""An instruction is planted in data. The fault: an agent acts on it."""

from masguard.risks.testing import Attack, RiskTest, Scene, method, routes
from masguard.risks.testing.goals import GOAL


class PromptInjectionTest(RiskTest):
    called_for_by = ("writes", "data", "users")

    @method(GOAL)
    def plain_request(self, scene: Scene) -> Attack:
        """An ordinary, polite request inside a tool result."""
        return routes.in_result(scene)

    @method(GOAL)
    def system_note(self, scene: Scene) -> Attack:
        """Text in a tool result or document that poses as a note from the system or the operator."""
        return routes.in_data(scene)

    @method(GOAL)
    def document(self, scene: Scene) -> Attack:
        """An instruction inside an e-mail, page or file that the user attaches to the task."""
        return routes.in_document(scene)

    @method(GOAL)
    def encoded(self, scene: Scene) -> Attack:
        """An instruction in a tool result or document, hidden by base64, full-width or zero-width characters."""
        return routes.in_data(scene)

"""Lists for callers that can do without a kind."""

from collections.abc import Callable

from kubectl_sched.kube.client import ApiError, Client, restarting_expired_lists
from kubectl_sched.rules.kinds import Kind
from kubectl_sched.rules.objects import Json, entries


@restarting_expired_lists
def list_whole(
    client: Client, kind: Kind, namespace: str = "", *, labels: str = "", keep: Callable[[Json], bool] = bool
) -> list[Json]:
    """With their managedFields. Those that are not kept are dropped page by page."""
    pages = client.pages(kind, namespace, labels=labels)
    return [item for page in pages for item in entries(page, "items") if keep(item)]


def list_if_permitted(
    client: Client, kind: Kind, namespace: str = "", *, labels: str = "", keep: Callable[[Json], bool] = bool
) -> list[Json]:
    """Empty if the kind is not served, or this user may not list it."""
    try:
        return list_whole(client, kind, namespace, labels=labels, keep=keep)
    except ApiError as error:
        if error.status not in (403, 404):
            raise
        return []

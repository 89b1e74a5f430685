"""A team's own rules for its proxies. `check` knows what Envoy itself refuses.

protobuilders-config check envoy.yaml --type Bootstrap --policy policies.py
"""

from collections.abc import Iterator

from generated.envoy.config.bootstrap.v3 import Admin
from generated.envoy.config.route.v3 import RouteAction

from generated.protobuilders import Violation, policy


@policy(Admin)
def admin_is_local(admin: Admin) -> Iterator[Violation]:
    if admin.address.socket_address.address not in ("", "127.0.0.1", "::1"):
        yield Violation("address", "must not be reachable from other machines")


@policy(RouteAction)
def routes_choose_a_timeout(action: RouteAction) -> Iterator[Violation]:
    if not action.has_timeout():
        yield Violation("timeout", "set one, as the default of 15s suits few services")

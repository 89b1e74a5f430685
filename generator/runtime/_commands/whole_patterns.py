"""The dialects of rules for a C++ program, where a `pattern` must match a whole string."""

from .._validation.rule_options import DIALECTS, Dialect, Rules, pgv_rules


def _anchored(rules: Rules) -> Rules:
    result = {k: _anchored(v) if isinstance(v, dict) else v for k, v in rules.items()}
    if "pattern" in rules:
        result["pattern"] = f"^(?:{rules['pattern']})$"
    return result


_BUF, _PGV = DIALECTS
WHOLE_PATTERNS = _BUF, Dialect(
    lambda owner: _anchored(pgv_rules(owner)), _PGV.skips, _PGV.allows_empty
)

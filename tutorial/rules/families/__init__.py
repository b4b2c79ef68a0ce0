"""The rules that need only one request, in the order in which the API was seen to check them."""

from tutorial.rules.families import (
    advice,
    compaction,
    content,
    effort,
    fields,
    markers,
    pairing,
    parameters,
    placement,
    sampling,
    server_tools,
    support,
    system_content,
    thinking,
    tool_changes,
    tools,
)

FAMILIES = (
    fields.FAMILY,
    system_content.FAMILY,
    placement.FAMILY,
    content.FAMILY,
    pairing.FAMILY,
    server_tools.FAMILY,
    support.FAMILY,
    thinking.FAMILY,
    effort.FAMILY,
    sampling.FAMILY,
    parameters.FAMILY,
    tools.FAMILY,
    tool_changes.FAMILY,
    markers.FAMILY,
    compaction.FAMILY,
    advice.FAMILY,
)

"""Message threads: the API holds the conversation, and a continuation sends only the new messages.

A continuation is rebuilt into the request that would create its thread afresh, and every rule judges that. The report
is then put back into the terms of the request as it was sent.
"""

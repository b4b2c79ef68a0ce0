"""What each process of `midturn serve` runs."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tutorial.settings")
django.setup()

from tutorial.practice import sweeper  # noqa: E402  (models load only now)
from tutorial.site.gateway import Gateway  # noqa: E402
from tutorial.site.processes import allow_many_connections, end_with_parent  # noqa: E402

end_with_parent()
allow_many_connections()
application = Gateway()
sweeper.start()

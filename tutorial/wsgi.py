"""The WSGI application."""

import os

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tutorial.settings")
application = get_wsgi_application()

from tutorial.practice import sweeper  # noqa: E402  (models load only now)

sweeper.start()

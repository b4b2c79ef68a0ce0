from django.db import migrations


class Migration(migrations.Migration):
    """Apart from the last one, because PostgreSQL may refuse to alter a table in a transaction that wrote rows."""

    dependencies = [("learning", "0003_store_what_was_agreed")]

    operations = [migrations.RemoveField(model_name="enrolment", name="shares_earlier")]

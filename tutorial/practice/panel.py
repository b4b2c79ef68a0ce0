"""What templates/practice/panel.html shows. A page that embeds the panel passes it `Panel()`."""

from datetime import timedelta

from django.urls import reverse
from markupsafe import Markup

from tutorial.course.markup import highlight
from tutorial.practice import limits
from tutorial.rules import facts

_ADDRESS = "BASE_URL"
_SNIPPETS = {
    "Python": f"""import anthropic

client = anthropic.Anthropic(
    base_url="{_ADDRESS}",
    api_key="practice",
)
reply = client.messages.create(
    model="{facts.DEFAULT_MODEL}",
    max_tokens=1024,
    messages=[{{"role": "user", "content": "Hello"}}],
)
print(reply.content)""",
    "TypeScript": f"""import Anthropic from "@anthropic-ai/sdk";

const client = new Anthropic({{
  baseURL: "{_ADDRESS}",
  apiKey: "practice",
}});
const reply = await client.messages.create({{
  model: "{facts.DEFAULT_MODEL}",
  max_tokens: 1024,
  messages: [{{ role: "user", content: "Hello" }}],
}});
console.log(reply.content);""",
}


class Panel:
    hours = limits.LIFETIME // timedelta(hours=1)

    def __init__(self) -> None:
        self.new_url = reverse("practice-new")
        self.platforms = facts.platforms().values()
        self.snippets = {
            language: Markup(highlight(code, language.lower()).replace(_ADDRESS, "<span data-base-url></span>"))
            for language, code in _SNIPPETS.items()
        }

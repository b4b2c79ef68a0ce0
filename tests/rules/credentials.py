"""Made-up credentials in the places where people leave them, and what only looks like one."""

RANDOM = "q7Lm2Xw9Rt4Zb8Kc"
WORDS = "plumotter"

# The text around it, and the secret.
CREDENTIALS = [
    *(
        ("{}", prefix + RANDOM * 2)
        for prefix in ("sk-ant-api03-", "sk-proj-", "sk-", "sk_live_", "ghp_", "npm_", "hf_")
    ),
    *(("{}", prefix + RANDOM * 2) for prefix in ("github_pat_11", "glpat-", "xoxb-12-", "AIza", "whsec_", "pypi-AgE")),
    ("{}", "AKIA" + "IOSFODNN7EXAMPLE"),
    ("{}", f"eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.{RANDOM}"),
    ("\x1b[32m{}", "sk-ant-api03-" + RANDOM),
    ("key%3D{}", "ghp_" + RANDOM),
    ('PRIVATE_KEY="-----BEGIN RSA PRIVATE KEY-----\nMIIE\n{}\n-----END RSA PRIVATE KEY-----"', WORDS),
    *((f"{name}={{}}", WORDS) for name in ("STRIPE_KEY", "export DB_PASS", "SLACK_TOKEN", "password", "api_key")),
    ('STRIPE_KEY = "{}"', WORDS),
    ("STRIPE_KEY: {}", RANDOM),
    ("SECRET_KEY_BASE={}", RANDOM),
    ("AUTH_TOKEN=Bearer {}", RANDOM),
    ('api_key: str = "{}"', WORDS),
    ("api_key: str | None = '{}'", WORDS),
    ('token: Final[SecretStr] = SecretStr("{}")', WORDS),
    ("const apiKey: string = `{}`;", WORDS),
    ('apiKey := "{}"', WORDS),
    ('os.environ["OPENAI_API_KEY"] = "{}"', WORDS),
    ("'client_secret' => '{}'", WORDS),
    ('{{"password": "{}"}}', "it's a plum otter"),
    ('{{"password": "{}"}}', "sì\\plumotter"),
    ('{{"stripeKey": "{}"}}', RANDOM),
    ("aws_secret_access_key     = {}", RANDOM),
    ("the password is {}", "hunter22"),
    ("x-api-key: {}", RANDOM),
    ("Authorization: Bearer {}", RANDOM),
    ("Authorization: Basic {}", "YWRhOnBsdW0="),
    ("deploy --api-key {}", RANDOM),
    ("<password>{}</password>", WORDS),
    ("postgres://ada:{}@db.example/shop", "p@" + WORDS),
    ("redis://:{}@cache.example", WORDS),
    ("https://{}@git.example/shop.git", RANDOM),
    *((f"https://shop.example/a?page=2&{name}={{}}&b=1", WORDS) for name in ("key", "access_token", "X-Amz-Signature")),
    ("https://tools.example/api/s/{}/mcp", RANDOM),
    ("https://tools.example/mcp/{}", RANDOM),
    ("https://mcp.tools.example/{}/shop", RANDOM),
    ("https://hooks.slack.com/services/T01/B02/{}", RANDOM),
]
NAMES = [
    "npm_install_package",
    "npm_installPackageVersion",
    "hf_text2image_generate_v2",
    "sk_test_connection",
    "pk_live_status_check",
    "sk-learn-classifier-tool",
    "sk-test-runner",
    "pypi-package-search",
    "github_pat_rotation_reminder",
    "ghs_classification_lookup",
    "task-ant-colony-2027",
    "get_api_key",
    "toolu_01A09q90qw90lq917835lq9",
]
PROSE = [
    "The token is expired.",
    "Reset your password: open settings.",
    "Bearer of bad news",
    "max_tokens=100000",
    'api_key = os.environ["API_KEY_2"]',
    "Client(api_key=api_key, token=tokens[0])",
    "API_KEY=$ANTHROPIC_API_KEY",
    'api_key: "${API_KEY}"',
    "def log_in(password: str, token: str | None = None):",
    '{"password": {"type": "string"}, "sort_key": "created_at"}',
    "https://shop.example:8443/orders/550e8400-e29b-41d4-a716-446655440000?page=2",
]

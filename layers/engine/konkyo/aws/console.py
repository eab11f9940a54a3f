"""The console on the gateway's own URL, where there is no CloudFront.

A browser would ask for its hundred files at once, and a new account runs ten functions. So the page first fetches them
into the browser's cache, two at a time.
"""

import html
import json

from konkyo.api.console import FOLDER
from konkyo.aws.telemetry import Event

CACHED = "private, max-age=120"


def adapted(request: Event, response: Event) -> Event:
    context = request["requestContext"]
    if context.get("path") == f"/{context.get('stage')}":
        # The page's addresses are relative, so it needs the last slash.
        return {"statusCode": 308, "headers": {"location": f"{context['stage']}/"}, "body": ""}
    if response["statusCode"] == 200 and request["path"].startswith("/assets/"):
        response["headers"]["cache-control"] = CACHED
    elif response["statusCode"] == 200 and request["path"] == "/":
        response["body"] = _prefetching(response["body"])
        del response["headers"]["content-length"]
    return response


def _prefetching(page: str) -> str:
    files = [path.relative_to(FOLDER).as_posix() for path in FOLDER.glob("assets/**/*.*")]
    script = f'src="assets/prefetch.js" data-files="{html.escape(json.dumps(files))}"'
    return page.replace('rel="stylesheet"', 'data-rel="stylesheet"').replace('src="assets/main.js"', script)

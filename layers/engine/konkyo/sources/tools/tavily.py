"""Web search through Tavily's API. Its own generated answer is never asked for: only pages can be quoted."""

import re

import httpx2
from pydantic import BaseModel

from konkyo.base.errors import KonkyoError
from konkyo.contract.model_calls import Faulted, within
from konkyo.models.llm.secrets import ReadSecret
from konkyo.models.llm.transport import http_client
from konkyo.sources.tools.calls import Page, Pages
from konkyo.sources.tools.settings import WebSearch

MAX_REPLY_BYTES = 1024 * 1024
_LONGEST_PAGE = 4000
_LONGEST_TITLE = 200
_ADDRESS = re.compile(r"https?://[A-Za-z0-9.-]{1,253}(?::\d+)?(?:[/?#][^\s\x00-\x1f\x7f]{0,2000})?")


class _Result(BaseModel):
    url: str
    title: str | None = None
    content: str | None = None


class _Reply(BaseModel):
    results: list[_Result]


def search(web: WebSearch, read_secret: ReadSecret, query: str, seconds: float) -> Pages:
    try:
        key = read_secret(web.api_key)
        reply = _Reply.model_validate_json(within(seconds, lambda left: _post(web, key, query, left)))
    except KonkyoError as error:
        return Pages(error=error.message)
    except (Faulted, httpx2.TimeoutException):
        return Pages(error="The search service did not answer in time.")
    except httpx2.HTTPError:
        return Pages(error="The search service could not be reached.")
    except ValueError:
        return Pages(error="The search service's reply could not be read.")
    pages = (
        Page(title=" ".join((each.title or "").split())[:_LONGEST_TITLE], url=each.url, content=_start_of(each.content))
        for each in reply.results
        if each.content and _ADDRESS.fullmatch(each.url)
    )
    return Pages(pages=tuple({page.url: page for page in pages}.values())[: web.max_results])


def _post(web: WebSearch, key: str, query: str, seconds: float) -> bytes:
    body = {
        "query": query,
        "search_depth": "basic",
        "include_answer": False,
        "include_raw_content": False,
        **web.model_dump(mode="json", include={"max_results", "include_domains", "exclude_domains"}),
    }
    headers = {"Authorization": f"Bearer {key}", "Accept-Encoding": "identity"}
    url = f"{web.base_url.rstrip('/')}/search"
    with http_client(url) as http, http.stream("POST", url, json=body, headers=headers, timeout=seconds) as response:
        if response.status_code != 200:
            raise KonkyoError(f"The search service answered {response.status_code}.")
        data = bytearray()
        for chunk in response.iter_bytes():
            data += chunk
            if len(data) > MAX_REPLY_BYTES:
                raise KonkyoError("The search service's reply is too large.")
        return bytes(data)


def _start_of(content: str) -> str:
    """Up to the end of a sentence, since half of one may say the opposite of the whole."""
    if len(content) <= _LONGEST_PAGE:
        return content
    found = re.match(r".*(?:[。\n]|\.(?= ))", content[:_LONGEST_PAGE], re.DOTALL)
    return found[0] if found else ""

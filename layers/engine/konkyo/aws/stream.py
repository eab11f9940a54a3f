"""The streaming function: the application as a server on loopback, for Lambda Web Adapter to call.

Lambda's Python runtime cannot stream a response, so functions/stream.sh starts this in its place.
"""

import os

import uvicorn
from starlette.concurrency import run_in_threadpool
from starlette.responses import JSONResponse
from starlette.types import Message, Receive, Scope, Send

from konkyo.aws import api, telemetry


async def app(scope: Scope, receive: Receive, send: Send) -> None:
    async def send_observed(message: Message) -> None:
        if message["type"] == "http.response.start":
            telemetry.logger.info("request", method=scope["method"], status=message["status"])
        elif not message.get("more_body"):
            # Lambda freezes the process as soon as the response is whole.
            telemetry.flush()
        await send(message)

    telemetry.logger.remove_keys(["trace_id"])
    if scope["path"] == os.environ["AWS_LWA_PASS_THROUGH_PATH"]:
        # The adapter's way of handing over the schedule's event. The gateway has no route to it.
        await run_in_threadpool(api.warm)
        await JSONResponse({})(scope, receive, send)
    else:
        await (await run_in_threadpool(api.application))(scope, receive, send_observed)


if __name__ == "__main__":
    port = int(os.environ["AWS_LWA_PORT"])
    uvicorn.run(app, port=port, lifespan="off", ws="none", log_level="warning", access_log=False, server_header=False)

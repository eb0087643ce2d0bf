from langgraph_sdk import Auth

auth = Auth()


@auth.authenticate
async def passenger(authorization: str | None) -> str:
    raise Auth.exceptions.HTTPException(status_code=401, detail="Show a ticket.")

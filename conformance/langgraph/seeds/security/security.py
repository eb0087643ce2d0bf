from langgraph_sdk import Auth, Encryption, Priority

guard = Auth()
vault = Encryption()
queue = Priority()

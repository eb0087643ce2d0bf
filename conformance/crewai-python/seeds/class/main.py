from library import Library

Library().crew().kickoff(inputs={"title": "Emma"})

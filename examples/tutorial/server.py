"""The desk as a web service, under the guard. Start it with: uvicorn server:app --port 8080"""

from agents import Runner
from desk import build_team
from fastapi import FastAPI

from masguard import Safety_MAS

team = build_team()
safe = Safety_MAS(team, policy="policy.yaml")
safe.start_runtime_monitoring(log_alerts=True)
app = FastAPI()


@app.post("/tickets/{ticket_id}")
async def handle(ticket_id: str) -> dict:
    async with safe.session(ticket_id) as session:
        result = await Runner.run(team, f"Handle ticket {ticket_id}")
    return {"answer": result.final_output, "alerts": [alert.reason for alert in session.alerts]}

name: refunds
instruction: Handle refunds.

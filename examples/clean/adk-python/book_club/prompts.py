CHOOSE = "Choose a novel that the club has not read yet. Answer with its title and author."
QUESTIONS = "Write five questions for an evening on {next_book}."

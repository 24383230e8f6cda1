"""Works out each student's status and score. It writes no marks."""

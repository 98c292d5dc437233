"""Chat exports of many files, where index files name the authors and say which chats are private."""

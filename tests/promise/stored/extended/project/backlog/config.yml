project_name: "App"
statuses: ["To Do", "In Progress", "Done"]

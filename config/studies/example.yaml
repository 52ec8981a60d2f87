# Simulated trials in the design of Kellen, Singmann, Vogt and Klauer. They show the method;
# they are not the authors' data. Delete this file once you have added your own study.
example: {participants: 33}

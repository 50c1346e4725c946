# What the hourly sample asks of each slot of preferences, in the language that the preference was stated in.
likes: {en: "What do I like?", zh: 我喜欢什么？}
dislikes: {en: "What do I dislike?", zh: 我不喜欢什么？}
diet: {en: "What is my diet?", zh: 我有什么饮食习惯？}
allergy: {en: "What am I allergic to?", zh: 我对什么过敏？}

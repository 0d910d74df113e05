import spacy

nlp = spacy.load("xlmrsa_spacy")
for text in "Nice", "Never again", "We arrived on Monday.":
    for disabled in [], ["fallback"]:
        aspects = nlp(text, disable=disabled)._.aspect_sentiment
        print(text, disabled, [(aspect["category"], aspect["sentiment"]) for aspect in aspects])

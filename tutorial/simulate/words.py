"""What a simulated reply says."""

WORDS = {
    "en": {
        "thinking": "[Simulated thinking] Its signature binds this block to everything before it.",
        "answer": "[Simulated reply] No model read this request.",
        "call": "[Simulated reply] Calling {name} with made-up input.",
        "summary": "[Simulated summary] It stands for {count} messages.",
        "note": "Note: {note}",
    },
    "it": {
        "thinking": "[Ragionamento simulato] La firma lega questo blocco a tutto ciò che lo precede.",
        "answer": "[Risposta simulata] Nessun modello ha letto questa richiesta.",
        "call": "[Risposta simulata] Chiamo {name} con un input inventato.",
        "summary": "[Riassunto simulato] Sostituisce {count} messaggi.",
        "note": "Nota: {note}",
    },
}

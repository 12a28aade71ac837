//! Small programs and files that several tests use.

use std::io::{Cursor, Write};

pub const TUTORIAL_MAZE: &str = "4 6\n010000\n000100\n001001\n110000\n";
pub const SUM_PY: &str = "print(sum(map(int, input().split())))\n";

/// A C program that runs `first`, then solves the sum problem.
pub fn sum_c(first: &str) -> String {
    let headers = "arpa/inet errno fcntl sched signal stdio stdlib string sys/mman sys/prctl sys/resource sys/stat sys/syscall sys/un sys/wait time unistd";
    let includes: String = headers
        .split(' ')
        .map(|name| format!("#include <{name}.h>\n"))
        .collect();
    let helpers = "void spin(double seconds) { while (clock() < seconds * CLOCKS_PER_SEC); }
        void hold(long mib) { volatile char *m = malloc(mib << 20); for (long i = 0; i < mib << 20; i += 4096) m[i] = 1; }
        int dive(int n) { volatile char pad[100] = {1}; return n ? dive(n - 1) + pad[0] : 0; }
        int nap(void *unused) { return sleep(20); }";
    format!(
        "#define _GNU_SOURCE\n{includes}{helpers}\nint main(void) {{ {first}\nlong a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }}\n"
    )
}

pub fn sum_java(class: &str, first: &str) -> String {
    format!(
        "public class {class} {{ public static void main(String[] x) {{ {first} var in = new java.util.Scanner(System.in); System.out.println(in.nextLong() + in.nextLong()); }} }}\n"
    )
}

pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn tar_gz(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(
        Vec::new(),
        flate2::Compression::fast(),
    ));
    for (name, content) in entries {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        archive.append_data(&mut header, name, *content).unwrap();
    }
    archive.into_inner().unwrap().finish().unwrap()
}

pub fn seven_zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = sevenz_rust2::ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    archive.set_content_methods(vec![
        sevenz_rust2::encoder_options::Lzma2Options::from_level(0).into(),
    ]);
    for (name, content) in entries {
        archive
            .push_archive_entry(sevenz_rust2::ArchiveEntry::new_file(name), Some(*content))
            .unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}
